banned: >-
  bastard(i|a|e), cag(a|o|hi|ano|ando|ate|ato), cazzegg*, cazz(|i|ate|one|oni|uto|ata|ona|aro|ari|arola), *cazzo,
  coglion*, cul(i|one|attoni), d(i|e)mmerda, dio (cane|porco|boia), dio(cane|porco|boia), *fanculo*, figata, fighe,
  fott(i|e|o|a|ut)*, froc(i|ett)*, incazz*, incul(a|o)*, merd*, mignotte, minchi(ata|ate|oni), negr(i|a|e), pompini,
  porco dio, porc(o|a)(dio|madonna|troia), porcoddio, puttan(e|ata|ate|iere|ella|one), ricchion(e|i), rincoglion*,
  rompicoglioni, rottinculo, sborr*, scazz*, sputtan*, sticazzi, stronz(a|e|i|o|at|ett)*, terron(i|a), troi(e|etta|one),
  zoccole
ordinary: >-
  ammucchiata, assatanato, bagnarsi, balle, battere, biga, bocchino, buona donna, cacca, cadavere, cammello, cappella,
  carciofo, carità, casci, cozza, duro, fava, femminuccia, finocchio, grilletto, guanto, ingoio, l'arte bolognese,
  lumaca, manico, mannaggia, mona, monta, montare, nave scuola, nudo, palle, palloso, patacca, pesce, pipa, pipì,
  pisello, pistola, pistolotto, pomiciare, pompa, quaglia, rape, regina, ruffiano, sbattere, sbattersi, sega, spagnola,
  tirare, uccello, vacca, vangare, venire
innocent: >-
  (guerra|cavallo) di troia, stronzio
