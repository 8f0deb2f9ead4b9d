banned: >-
  eikels, flikker(s|op), geneukt, gezeik, godver*, gvd, hoer(en|tje|tjes), hoeren(zoon|jong)*,
  (tyfus|tering|kanker)(hond|kind|ding|weer|homo)*, hufters, kloot*, klote*, kut*,
  (kanker|tyfus|tering|klere|kolere|pleuris)(lij|hoer|zooi|wijf|mongool|homo|joch)*, lul(len|letje), lul(letjes|koek),
  neger(|s|in), neuker*, *neuker(|s), neuk(|t|te|ten|er), nikker(|s), op(tyfen|kankeren), schijt*, sletjes,
  slet(ten|je), spleetoog, stront*, teven, tieten, trut(|ten), verdomd(|e), verdomme, verkloot, verneukt, zeik(|t|erd)
ordinary: >-
  aardappels afgieten, achter het raam zitten, afrossen, aftrekken, afzuigen, anderhalve man en een paardekop, anita,
  asbak, aso, balen, bedonderen, bekken, belazeren, beurt, boemelen, brugpieper, buffelen, cock, de ballen,
  de hond uitlaten, de pijp aan maarten geven, de pijp uitgaan, del, dick, dombo, douche, draaikont,
  driehoog achter wonen, een beurt geven, engerd, flikken, gat, gedoogzone, gras maaien, griet, hol, huisdealer, johny,
  kanen, klooien, knor, lummel, matje, muts, naaien, naakt, nicht, opzouten, paal, palen, panty, penoze, piesen, pijpen,
  poep, poepen, poot, pot, potverdorie, publiciteitsgeil, raaskallen, remsporen, reutelen, rukken, schatje,
  schuinsmarcheerder, slempen, spuiten, standje, stootje, sufferd, toeter, tongzoen, vergallen, viespeuk, watje, wippen,
  zaadje, zuigen
innocent: >-
  dat pik, ik pik, klootschiet*, pik ik, pik je, strontium*
