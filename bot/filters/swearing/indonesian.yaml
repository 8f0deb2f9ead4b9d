ordinary: >-
  pakis, semen
