# From upscaled faces to a score for each probe.


use rule cached_step as score with:
    """Compare each upscaled face with its original."""
    input:
        unpack(made_by(faces=UPSCALERS, truth="register or locate")),
    output:
        scores=cached("score", "scores.csv"),


use rule cached_step as enrol with:
    """Fit a recogniser and describe the gallery."""
    input:
        unpack(made_by(gallery="register", examples="register")),
    output:
        enrolled=cached("enrol", "gallery.npz"),
    priority: 2
    resources:
        mem_mb=megabytes(2000, times_input=60),
        runtime=minutes(20),


use rule cached_step as recognise with:
    """Look each face up in the gallery. The original probes are looked up too."""
    input:
        unpack(made_by(enrolled="enrol", faces=f"{UPSCALERS} or register")),
    output:
        scores=cached("recognise", "scores.csv"),
    resources:
        mem_mb=megabytes(1500, times_input=10),
        runtime=minutes(10),


use rule recognise as trace_roc with:
    """Compare every face with every face of the gallery."""
    output:
        curve=cached("trace_roc", "curve.npz"),


# The analyses, each of which has a module in src/facesr/pipeline/steps/analyses.


use rule cached_step as analyse with:
    """Measure how well each manifold keeps the true patches' neighbours."""
    input:
        unpack(made_by(models="fit or train", low="degrade", truth="register or locate")),
    output:
        scores=cached("analyse", "scores.csv"),


use rule cached_step as encode with:
    """Keep SSR2's codes of the probes."""
    input:
        unpack(made_by(models="fit or train", low="degrade")),
    output:
        codes=cached("encode", "codes.npz"),


use rule cached_step as calibrate with:
    """Learn a method's uncertainty on the validation faces, and test it on the probes."""
    input:
        unpack(
            made_by(
                models="fit or train",
                low="degrade",
                truth="register or locate",
                validation="register or locate",
                validation_low="degrade",
            )
        ),
    output:
        scores=cached("calibrate", "scores.csv"),
    resources:
        mem_mb=megabytes(2500, times_input=4),
        runtime=minutes(30),


use rule cached_step as fitted_model with:
    """Save one variant's model with all of its settings, for a user's rule."""
    input:
        unpack(made_by(models="fit or train", low="degrade")),
    output:
        model=cached("fitted_model", "fold0.npz"),
