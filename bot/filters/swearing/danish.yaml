banned: >-
  fandeme, fanden(|s), fandme, fisse*, fisse(n|r), for satan, helvede, helvedes, knepp(e|er|ede|et), kraftedeme,
  kraftedme, kusse(|n|r), kælling*, lort(e|en|et)*, luder(e|en|ne), møg(so|svin|luder|kælling), neger(|en), negre,
  perker(|e|en|ne), pik(ansjos|fjæs|hoved)*, pik(ken|ke|hoved|fjæs), piss(e|er|et)*, røven, røv(hul|slik|fuld)*,
  satan(s|edeme), sgu, skide, skid(|er|erik|erikker), spasser(|e)
ordinary: >-
  fag, fck, kike, skank, slut, smut, tosser
