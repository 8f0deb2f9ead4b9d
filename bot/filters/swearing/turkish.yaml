# The package's list was made to moderate comments, so it also holds spam, brands, religions and politics.
banned: >-
  amcık*, amcığ*, amı, amına*, amınako*, ananı sik*, bok(un|unu|lu), gavat*, götlü, göt(ünden|ünde|üm|ümü|üme|ler|lük),
  ibne*, kahpe*, kaltak*, orosp*, orusp*, pezeven*, piç(lik|e|in|ler|leri|lerin), sike(yim|rim|ceğ|cem)*, sikiyor*,
  sikiş*, sikme(ye|k|m), siktir*, siktiğ*, sıç(ayım|tım|tık|tın), taşa(k|ğ)*, yarra(k|ğ|m)*, yavşak*, şerefsiz*
ordinary: >-
  18, 30 1, 31, a.g., abaza, adi, ag, ak, akp, am, amed, amg, amina, amini, amiyum, amm, amn, anam, anamla, anan, anana,
  anandan, anani, ananin, ananı, ananın, ananızı, ananızın, anas, anasi, anasinin, anasını, anay, anlık beğeni, anneni,
  annenin, annesiz, avon, avrat, azdım, azdır, ağzına, babani, babanı, babanın, bacini, bacın, bacına, bacını, bacının,
  basur, bayanlar, beğen, beğenirmisiniz, bira, biseksuel, bisekuel, bisexual, biting, bosalmak, boycot, boycott,
  boykot, boşalmak, boşluk, browni, ccc, ccc ccc, cenabet, cif, cikar, cim, cm, dede, destek, destekk, desteğinizi,
  devsol, dhkp, diktim, din, dinci, dingil, dingilini, dinsiz, domuz yagı, domuz yağı, domuzyagı, durum, dölü, dönek,
  düdük, eben, ebeni, ebenin, ecdadini, ecdadını, edit, emek server, emi, ensest, escinsel, ev hanımları, ezik,
  eşcinsel, farmasi, fasist, fasizm, faşist, faşizm, feriştah, ferre, fırsat, gasp, gay, giren çıkan, got, guat, göğüs,
  hack, hanımlar, haydar, hayvan, hile, hizbullah, homo, hoşafı, hristiyan, hz.muhammed, hz.ömer, hırsız, hıyar, igrenc,
  ilk yorum, irsail, israil, israli, israyil, israıl, it, iti, itler, izrail, iğrenç, iş fırsatı, k.o.c, k.o.ç, kadek,
  kaka, kanı, kariyer fırsatı, kaypak, kayyum, kazik, kazma, kazık, kaçırma, kaşar, komonist, komunist, komunizm,
  komünist, komünizm, kongragel, kopegi, kopeği, koyarm, koyayım, koyim, koyum, krar, kuku, kurdistan, köpeginin,
  kürdistan, l.an, lan, lanet, lann, lannn, len, leyn, mal, malak, mallar, manda, manyak, meme, memelerini, memiş, mk,
  moloz, mudik, musevi, müslüman, nah, oc, odun, okuz, oriflame, oruc, oruç, otuzbir, oyna, oğlan, p kk, peygamber, pic,
  pipi, pis, pisliktir, pkk, pompalama, pompalamak, poop, protesto, putpererst, putperest, pvp, rahminde, rak, rakı,
  revizyonist, sahtekar, saksofon, sana ne, sanane, sayfa, seks, seviş, sevişelim, sevişmek, sex, sie, sigara, sisme,
  skim, snane, sokacak, sperm, sulaleni, sülaleni, sülalenizi, süzme, sıktır, takip, takip et, takma, tayyip, temasıyla,
  teror, terorist, terör, terörist, thumb, tokmaklama, tokmaklamak, top, toplarm, transeksuel, transeksüel, travesti,
  ukler, ulan, ulen, ulker, veled, verem, vodka, votka, wslik, wslik server, yahudi, yalaka, yalama, yaram, yaudi,
  yağudi, zina, çalışmak istermisiniz, öküz, öl, ükler, ülker, ülkücü, şişme
