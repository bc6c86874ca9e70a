name: fei_london
