ordinary: >-
  kike, negro, quim, rape, retard
