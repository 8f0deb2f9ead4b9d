banned: >-
  bhadw(a|e), bhos(d|ad|ar)*, bsdk, (madar|mader|maadar|behen|behan|bhen|bahan|bhain|beti)ch(o|oo)d*, chootiy*,
  chud(ai|a|wa)*, chut(iy|ia)*, gaand*, gand(u|oo), haram(zada|zadi|khor), jhaant*, kamin(a|i), l(au|aw|av|o)d(a|e|u),
  randiy*, कमीन(ा|े|ी), कुतिया, गांड(|ू|ु), गाण्ड(|ू), चुतिय*, चुदा(ई|ना|ने), चूत, चूतिय*, (मादर|बहन|भेन|बेटी|बहिन)चोद*,
  चोद(|ा|ना|ने|ू|ूंगा|ता|ी), छिनाल, झांट, भडव(ा|े), भोसड*, रंड(ी|ियों|ियां), रण्डी, लंड, लण्ड, लवड(ा|े), लौड(ा|े),
  हराम(ी|जादा|जादे|जादी|खोर)
ordinary: >-
  balatkar, chakke, chod, gashti, gasti, hawas, hijra, kutta, maal, najayaz, pataka, patakha, suar
