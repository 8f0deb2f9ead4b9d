ordinary: >-
  paki
