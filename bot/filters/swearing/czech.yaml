banned: >-
  buzerant*, buzn(o|y), debil(e|ové|ní|ů|a), do piči, doprdele, hajzl*, hoven, hovn(o|a|u|em|ě), (vy|po|do|z|o)jeb*,
  jeb(e|u|at|nutý), kokot*, kund(o|y|u|ou|ě), kurev*, *kurv*, (vy|o|roz|pře)mrd*, mrd(á|a|k|n)*, negr(|i|a|ů|e), prdel*,
  p(í|i)č(a|e|i|o|u|ou|us|ovina|oviny), ser(u|eš|e), (za|po|vy|na)s(ran|rat|ral|er)*, sra(č|c)k*, sraček, sráč*, zmrd*,
  č(u|ů|ú)rá(k|c)*, šuk(at|á|ám|al)
ordinary: >-
  bordel, dršťka, držka, flundra, fuk, píchat, semen, spic, čumět, žrát
