use rule step as score with:
    """Compare each upscaled face with its original."""
    input:
        faces=parent("faces"),
        truth=parent("truth"),
    output:
        scores=f"{CACHE}/scores/{{job}}/scores.csv",
    log:
        f"{CACHE}/scores/{{job}}/job.log",


use rule step as enrol with:
    """Fit a recogniser and describe the gallery."""
    input:
        gallery=parent("gallery"),
        examples=parent("examples"),
    output:
        enrolled=f"{CACHE}/galleries/{{job}}/gallery.npz",
    log:
        f"{CACHE}/galleries/{{job}}/job.log",


use rule step as recognise with:
    """Look each face up in the gallery."""
    input:
        enrolled=parent("enrolled"),
        faces=parent("faces"),
    output:
        scores=f"{CACHE}/matches/{{job}}/scores.csv",
    log:
        f"{CACHE}/matches/{{job}}/job.log",


use rule step as analyse with:
    """Measure how well each manifold keeps the true patches' neighbours."""
    input:
        models=parent("models"),
        low=parent("low"),
        truth=parent("truth"),
    output:
        scores=f"{CACHE}/neighbourhoods/{{job}}/scores.csv",
    log:
        f"{CACHE}/neighbourhoods/{{job}}/job.log",


use rule step as trace_roc with:
    """Compare every face with every face of the gallery."""
    input:
        enrolled=parent("enrolled"),
        faces=parent("faces"),
    output:
        curve=f"{CACHE}/verifications/{{job}}/curve.npz",
    log:
        f"{CACHE}/verifications/{{job}}/job.log",


use rule step as encode with:
    """Keep SSR2's codes of the probes."""
    input:
        models=parent("models"),
        low=parent("low"),
    output:
        codes=f"{CACHE}/codes/{{job}}/codes.npz",
    log:
        f"{CACHE}/codes/{{job}}/job.log",


use rule step as calibrate with:
    """Learn a method's uncertainty on the validation faces, and test it on the probes."""
    input:
        models=parent("models"),
        low=parent("low"),
        truth=parent("truth"),
        validation=parent("validation"),
        validation_low=parent("validation_low"),
    output:
        scores=f"{CACHE}/intervals/{{job}}/scores.csv",
    log:
        f"{CACHE}/intervals/{{job}}/job.log",
