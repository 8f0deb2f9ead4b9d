banned: >-
  (bumst|gebumst), affenarsch*, (voll|fett|lahm)arsch*, arsch*, *arschloch*, *arschlöch*, *beschissen*, bumste(|n),
  dreck(sau|säue|sack|skerl|stück|sstück|schwein|sschwein)*, drecks(nazi|ding|loch|pack|hure|laden|wetter|teil)*,
  (ab|durch|arsch)fick*, fick*, *ficker(|n|s), *fotze*, fresse halten, *gefickt*, *(gekackt|verkack|bekackt)*,
  (an|)gepisst, halt die fresse, hure(|n), huren(sohn|söhn|kind|bock)*, judensau, kack*, *kacke, kana(k|ck)e(|n|r),
  mi(ss|s)geburt*, mist(kerl|stück)*, muschis, neger(|n|in|innen|s), nutten, piss(e|t|nelke), sackgesicht*, *scheiß*,
  schiss, (an|ge|ver)schissen*, schlampe(|n), *(schlampe|nutte)(|n), schlitzauge(|n), schwanzlutsch*, schwuchtel*,
  spast(|i|is|en), titte, *verarsch*, verdammt(|e|em|en|er|es), *verfickt*, verpiss*, *wichs(er|en)*, wichs(|t|te),
  wixer*, wixx*, ärsche(|n)
ordinary: >-
  ass, bonze, dick, dicks, fag, fratze, jap, kimme, lümmel, mufti, nackt, pinkeln, popel, rosette, schiesser, vögeln
innocent: >-
  fickle
