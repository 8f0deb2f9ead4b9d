banned: >-
  (o|wy|z)chuj*, (po|ni|w)chuj*, chuj*, ciot(o|y|ę), cipo, cip(y|ie|ę|ą|ka|ki|kę), cwel*, czarnuch*, debil(e|u|a|i),
  dup(e|sko|ska), dup(y|ie|ę|ą|o|ek|ka|ku|ki|kiem), dziwce, dziw(ka|ki|kę|ko|ką|ek|kami), fiut*, gown(o|a|em|iany),
  gówn*, huj(a|u|em|owy|owo|owa|owe|nia), (po|z|u)jeb*, *jeb(a|i|n|c|l|y)*, jeb(|ie|ią|ię), kurew*, *kurw*, kutas*,
  pedzio, *pierd(ol|al|ół)*, *pierdoł*, *pizd*, piźdz*, (wy|)ruch(ać|am|ał), sra(ją|nie), sr(am|a|aj|ał),
  suk(i|o|ę|ą|insyn|insynu|insyny), zasran*
ordinary: >-
  dmuchać, duperele, jajco, jajeczko, jajko, jajo, rzygać, spic, syf
