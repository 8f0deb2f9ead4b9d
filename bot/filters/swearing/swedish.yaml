banned: >-
  arsle(t|n), blatt(e|en|ar), bögjäv*, fitt(an|ig)*, *fitt(a|or)*, fitt(unge|ungar|huvud), helvetes, hor(a|an|or|orna),
  horung*, *jävel*, *jävl(a|ig)*, *knull*, kuk(en|ar|arna|sugare|huvud), neg(ern|rer|rerna), piss(a|ar|ade|at|igt),
  runk(ar|ade|at), röven, röv(hål|slick)*, satans, skit(bra|dålig|dåligt|kul|grej|ungar|samma),
  skit(|en|er|it|snack|stövel|stövlar|unge), skit(jobb|snack|snygg|tråkig|svår)*, slyna, subbor, svartskall*, vafan
ordinary: >-
  dick, fag, hård, moona, moonade, moonar, moonat, mutta, olla, pippa, pitt, prick, prutt, skank, slut, smut, stake,
  sätta på, sås, tusan
innocent: >-
  (ett|stort|stor|största) fan, fan av
