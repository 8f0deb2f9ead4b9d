banned: >-
  arrombad(o|a)(|s), babaca(|s), baitola(|s), bichas, boiola(|s), boquete(|s), bostas, b(u|o)cet*, cabr(ão|ões),
  cagalh*, cag(a|o|ou|uei|ando|ado|ada|ão), caralh*, colhões, cornos, cuzud(o|a)(|s), cuz(ão|ao|ões|ona|inho), cú,
  escrot(a|os|as), fdp, filh(o|a)(|s)daputa, f(o|u)d(e|es|em|er|eu|i|a|am|as|endo|ase|asse|eram|ão), f(o|u)did*, krl,
  merd(a|as|inha|oso), otári(o|a)(|s), paneleir*, paneleiros, piroca(|s), porra(|s), pqp, punhet*, put(a|o)(|s),
  put(aria|arias|inha|inhas|eiro), put(ona|onas|edo), sapatão, traveco(|s), vadia(|s), viad(o|os|inho|inhos|agem),
  viadão, vsf, vtnc, xoxota(|s)
ordinary: >-
  aborto, amador, aranha, ariano, biscate, bissexual, bumbum, burro, camisinha, cerveja, chupar, cocaína, comer,
  consolo, cum, dum raio, fecal, frango assado, gozar, grelho, heroína, heterosexual, homem gay, homoerótico,
  homosexual, inferno, lolita, lésbica, mama, negro, passar um cheque, pau, pinto, quim, rape, saco, skank, torneira,
  veado
