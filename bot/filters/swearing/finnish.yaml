banned: >-
  helvet*, hinttari*, hintti, homottel*, huor(a|i)*, *(huora|mulkku|perkele), jumalaut*, kull(in|ia), kuse(lla|lta),
  kuse(tt|tu|ks)*, kusip*, kus(ta|en|ee|i|ettaa|eta|etus|essa), kyrp*, kyrv*, lutk(a|at|an|ia),
  mulk(ku|ut|un|kuja|kua|ero)*, neeker*, nekru*, nussi*, *paska(|a|n|t|sta), pask(a|o|ia)*, paskin, perkel*, *perse,
  persee*, perse(ttä|itä|iden|nuolija|stä), pillu*, prkl, runk(ka|kaa|kari|ata|kau)*, ryss(ä|iä|ien)*, saatana*,
  (|hevon|voi|ei|haista|mitä|no)vittu*, vitu(n|t|s|l|i|k)*, ämmä(|t|n), äpär(ä|ät|än)
ordinary: >-
  haahka, hatullinen, jätkä, kuppainen, lahtari, muna, munaton, mutiainen, naida, nainti, narttu, paljaalla, palli,
  pallit, panna, pano, pantava, pehko, pipari, piru, pistää, reikä, tavara, toosa, tuhkaluukku, viiksi
innocent: >-
  helvetia*
