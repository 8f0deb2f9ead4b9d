ordinary: >-
  crap, cum, fag
