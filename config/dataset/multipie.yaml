name: multipie
