name: multipie_verification
