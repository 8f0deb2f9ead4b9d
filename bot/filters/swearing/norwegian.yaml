banned: >-
  drit*, faen*, fitt(a|e|er|en|etryne), forpult*, fy fan, helvete(|s), hor(e|a|er|en|ene), hor(e|)ung*, *jæv(l|el)*,
  knull*, kuk(en|k|ken|suger), neg(er|eren|re|rene), pakkis(|er|en), pikk(en|er), pul(e|er|te), rasshøl*,
  ræv(a|hål|høl|kjørt), ræv(|va|en), satan(|s), svarting(|er)
ordinary: >-
  ass, fag, guro, kike, rape, raping, skank, slut
innocent: >-
  pikk og pakk, skjæv*
