around_unit: 以UNIT计, 按UNIT计, 以UNIT为单位, 换算成UNIT
