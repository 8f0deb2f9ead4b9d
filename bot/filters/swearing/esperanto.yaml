banned: >-
  bugr(as|is|ulo), fek(o|on|a|aj|an|e|i|as|is|u|aĵo|aĵon|aĵoj|uloj|ulon),
  fik(as|is|os|us|a|aj|an|e|o|ado|ita|anto|ulo|ulino|iĝis|iĝas), forfik*, kac(on|oj|ojn), kojon(oj|ojn), merd(o|on|a|e),
  piĉ(on|oj|ojn), putin(o|on|oj|ojn|ido)
