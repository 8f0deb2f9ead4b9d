# This list applies under every language. Each of its whole words and phrases is also banned in the plural.
banned: >-
  arse, arse(wipe|hat|d), (fat|smart|half|lard)(ass|assed), asshol*, bellend, biatch, bitch*, bollock(|ed|ing), bugger,
  buggered, chink, cocksuck*, crap(|ped|ping|py|pier|piest), cunt(y|ing|ish|face), dammit, damn(|ed|it),
  dick(head|wad|face|weed|ish), douche, douchebag, dyke, fag, fagg(y|ots|otry), fck(|ing|in), *fuck*, fuk(ing|in|ed),
  goddam(|mit|n|ned|nit), gook, gtfo, jap, knob(head|end), masturbat(ed|ing|ion), negroes, nigg(az|ah|uh), orgies, piss,
  piss(head|y|er), prick, pussies, raped, scumbag, sh1t*, shat, (bat|bull|chicken|dip|dog|horse|jack)shit*,
  shit(bag|box|face|hole|house|less|list|load|post|stain|storm|ton)*, shitt(ed|er|ier|iest|in|ing), skank, skanky,
  slut(ty|ting), sonofabitch, spaz, tosspot, trannies, turd, twatted, wank(ed|er|ing|y|stain), whor(e|ed|ing|ehouse)
ordinary: >-
  baby batter, ball kicking, bareback, barenaked, bastardized, bastinado, big black, bs, butt, craps, cummings,
  dog style, domination, dvda, escort, eunuch, fecal, fingering, genitals, girl on, girl on top, grope, hard core,
  hardcore, hoe, homoerotic, how to kill, how to murder, huge fat, intercourse, jelly donut, lolita, make me come, mf,
  mr hands, neonazi, nipple, nipples, nude, nudity, octopussy, pegging, playboy, poof, rectum, s&m, sadism, santorum,
  scat, sex, sexo, sexy, shota, shrimping, skeet, snatch, snowballing, spunk, strap on, suck, sucks, swastika, swinger,
  tainted love, taste my, tied up, tight white, tit, tongue in a, topless, tushy, twinkie, undressing, wrapping men, xx,
  xxx
innocent: >-
  (spic|spick) (and|n) span, (ball|stop|weather) cock, (summa|magna) cum, (sea|flood) dyke(|s), (philip|phillip) k dick,
  (pin|finger|skin) prick(|s), (blue|great|coal|crested) tits, anal retentive, bitchx,
  chink(|s) (of light|in the|in his|in her|in its|in my|in our|in their|in your), cock (a doodle|and bull),
  coon (hound|hounds|cat|cats), cum (ex|sum), cum (laude|grano|hoc),
  dick (cheney|clark|francis|grayson|smith|tracy|turpin|van dyke|whittington|s sporting), dyke (road|street),
  honkey tonk, john lee hooker, maine coon(|s), moby dick, offa s dyke, oilseed rape, p tits,
  prick (up|the|your finger), pussy (cat|cats|willow|willows|riot), rape (seed|oil), rio negro, spotted dick, van dyke,
  white power (cable|cord|light|led|button|supply|adapter)
