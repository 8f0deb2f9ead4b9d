banned: >-
  balfasz*, (|meg|el|ki|be|le|fel|át|szét|össze|rá)(basz|bassz)*, bazd*, bazm*, bmeg, buzi*, büdös cigány, fasz*, geci*,
  kurv(a|á)*, köcsög*, lófasz*, pics(a|á)*, pin(ád|ája|ába), pöcs(öm|fej), ribanc*, segg*, (le|be|el)szar*,
  szar(os|ul|ból|ba|ban|ra|nak|ral|ság|házi|om|ni|rá)
ordinary: >-
  buksza, bukszák, bukszákat, bukszát, búr, búrok, franc, francok, francokat, marha, marhák, marhákat, marhát,
  megdöglik, pele, pelék, pofa, pofákat, pofát
innocent: >-
  bassz(ista|er)*, basszus*, baszk(|ok|föld|földön|földi), baszra, faszen(e|es)*, faszer(k|el)*, faszob*, faszén*
