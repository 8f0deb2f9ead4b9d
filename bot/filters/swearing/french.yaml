banned: >-
  (te|vous) faire baiser, (je m en|m en|t en|rien à) (fous|foutre), baise(|s|nt|z), baisé(|e)(|s), bamboula(|s),
  batard(|e)(|s), bicot(|s), bites, bordels, bougnoul*, branl(e|es|ent|é|ée|ez|ait|eurs|euses|ettes), bâtard(|e)(|s),
  chi(e|es|é|ez|ent|ait|ant|ante|ants|antes|eur|eurs|euse|otte), chierie, chinetoque(|s), conard(|s),
  conn(ard|arde|asse|e|erie)(|s), cons, couill(e|u|on|ons|onne), culs, c(â|a)lisse, démerd*, emmerd*, encul*,
  enfoire(|s), enfoiré(|e)s, fdp, fous (le camp|moi), fout(ez|ent|ait|ais|age|oir), foutu(|e)(|s), gouines,
  grognasse(|s), merd*, nichon(|s), niqu(e|es|ent|er|ez|é|ée|és|ées|ait), ntm, nègres, négresse(|s), négro(|s), p tain,
  pede(|s), petasse(|s), pouf(f|)iasse(|s), ptn, putain*, putass*, put(e|es), pédés, pétasse(|s), s en fout, salauds,
  salop(e|ard|erie)(|s), ta chatte, ta gueule, tabarnak, tafiole(|s), tantouze(|s), tapettes, tarlouze(|s), vos gueules,
  youpin(|e)(|s)
ordinary: >-
  ass, baiser, bander, bitte, bosser, bourré, bourrée, caca, cailler, chatte, douche, drague, déconne, déconner, folle,
  gerbe, gerber, gueule, jouir, meuf, ménage à trois, pedophile, pipi, pédale, péter, ramoner, rape, retard, spic,
  tanche, teuf, trique, veuve, zizi
innocent: >-
  baise main, cul(|s) de (sac|lampe|jatte), pique nique(|s|r), tapette(|s) à (mouche|mouches|souris)
