ordinary: >-
  arse, crap, cum, fag, spic
