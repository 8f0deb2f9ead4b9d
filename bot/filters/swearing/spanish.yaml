banned: >-
  acojon*, bastard(a|as|os), bolleras, cabron*, cag(a|o|as|an|ue|ué|ues|uen|amos|aste|ó|ón|on|ona|ones),
  cag(ar|ad|and)*, carajo(|s), ching(a|as|an|ar|ue|ues|uen|o|ón|on|ona|ando|ate), chingad*, coj(onud|ud)*, coj(ón|ones),
  comemierda(|s), conch(a|e)tumadre, coñazo(|s), coños, ctm, culer(o|a)(|s), culi(ao|ado|aos), culos,
  foll(a|as|an|o|ó|ando|ado|ada|ame|arte|arme|arse|amos|aba), gilipoll*, hdp, hostia(|s), idiotas, imbecil(|es),
  imbéciles, jod(er|e|es|en|a|as|an|o|í|ió|ete|anse|erte|erme|erse|iendo|iste|ieron), jodid*, jodi(é|o)*, jód*,
  malparid(o|a)(|s), mama(huevo|guevo|verga)(|s), mam(ón|on|ones|adas), maric(on|ones|ona|as|onada|onadas), marico(|s),
  mierd*, negrata(|s), no mames, ojete, pajero(|s), pendej*, pinches, (come|chupa|sopla)polla(|s), polla(|s),
  put(ad|it|ísim|isim|ead|eand)*, put(a|o)(|s), (hijo|hija|hijos|hijas|hijoe|hijue|jue|hijode)puta(|s),
  put(ón|on|ear|ero|eros), puñeter(o|a)(|s), sudaca(|s), tetas, (bol|pelot)ud(o|a)(|s), vergas, zorra(|s),
  (huev|we|güev)(ón|on|ones|ona)
ordinary: >-
  asesinato, asno, caca, chupetón, concha, drogas, esperma, haciendo el amor, heroína, infierno, kike, maciza, maldito,
  martillo, nazi, negro, orina, pervertido, pezón, pis, prostituta, racista, rape, sexo, sádico, travesti, trio
innocent: >-
  jódar
