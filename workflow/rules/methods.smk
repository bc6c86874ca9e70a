use rule step as fit with:
    """Build a method's dictionary for each fold."""
    input:
        train=parent("train"),
        more=parent("more"),
        validation=parent("validation"),
    output:
        models=f"{CACHE}/models/{{job}}/fold0.npz",
    log:
        f"{CACHE}/models/{{job}}/job.log",


use rule fit as train with:
    """The same for a network, which trains on a GPU if it is given one."""
    output:
        models=f"{CACHE}/networks/{{job}}/fold0.npz",
    log:
        f"{CACHE}/networks/{{job}}/job.log",


use rule step as upscale with:
    """Run one variant of a method on all probes."""
    input:
        models=parent("models"),
        low=parent("low"),
    output:
        faces=f"{CACHE}/runs/{{job}}/faces.npz",
    log:
        f"{CACHE}/runs/{{job}}/job.log",


use rule step as upscale_aligned with:
    """Run one variant on faces in their own pose, warping the dictionary to each."""
    input:
        train=parent("train"),
        low=parent("low"),
    output:
        faces=f"{CACHE}/aligned_runs/{{job}}/faces.npz",
    log:
        f"{CACHE}/aligned_runs/{{job}}/job.log",
