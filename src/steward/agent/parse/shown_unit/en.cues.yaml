around_unit: in UNIT, expressed in UNIT, measured in UNIT, converted to UNIT
