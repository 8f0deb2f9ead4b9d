# These are entries of the Russian list, which applies to any Cyrillic text.
ordinary: >-
  жид, жидов, сука, хер
