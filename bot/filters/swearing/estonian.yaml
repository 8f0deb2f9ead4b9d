ordinary: >-
  anus, jap, paki, poon
