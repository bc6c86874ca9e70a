# From small faces to large ones. The long jobs go first, so that none is left to run alone.


use rule cached_step as get_weights with:
    """Download a pretrained network that a method needs."""
    output:
        ready=cached("get_weights", "ready"),
    priority: 3


use rule cached_step as fit with:
    """Build a method's model for each fold."""
    input:
        unpack(
            made_by(
                train="register or locate",
                more="register or locate",  # The role extra_train.
                validation="register or locate",
                ready="get_weights",
            )
        ),
    output:
        models=cached("fit", "fold0.npz"),  # Written last, beside any other folds' files.
    priority: 2
    resources:
        mem_mb=megabytes(4000, times_input=8),
        runtime=minutes(30),


use rule fit as train with:
    """The same for a network, which trains on a GPU if it is given one."""
    output:
        models=cached("train", "fold0.npz"),
    priority: 3
    resources:
        mem_mb=megabytes(4000, times_input=8),
        runtime=minutes(120),


use rule cached_step as upscale with:
    """Run one variant of a method on all probes."""
    input:
        unpack(made_by(models="fit or train", low="degrade", ready="get_weights")),
    output:
        faces=cached("upscale", "faces.npz"),
    priority: 1
    resources:
        mem_mb=megabytes(2000, times_input=4),
        runtime=minutes(30),


use rule upscale as upscale_aligned with:
    """Run one variant on faces in their own pose, warping the dictionary to each."""
    input:
        unpack(made_by(train="register", low="degrade", ready="get_weights")),
    output:
        faces=cached("upscale_aligned", "faces.npz"),
    priority: 2
