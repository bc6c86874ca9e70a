# From a dataset's pictures to large and small faces.


use rule cached_step as get_dataset with:
    """Download a dataset, unless it is there already."""
    output:
        ready=cached("get_dataset", "ready"),
    priority: 3


use rule cached_step as register with:
    """Bring the pictures of one role to the common frame."""
    input:
        unpack(made_by(ready="get_dataset")),
    output:
        faces=cached("register", "faces.npz"),
    priority: 3
    resources:
        mem_mb=megabytes(3000),
        runtime=minutes(60),


use rule cached_step as locate with:
    """Shrink whole photographs, and register them by landmarks found in the small pictures."""
    input:
        unpack(made_by(photographs="register", train="register")),
    output:
        faces=cached("locate", "faces.npz"),
    priority: 3
    resources:
        mem_mb=megabytes(1500, times_input=4),
        runtime=minutes(30),


use rule cached_step as degrade with:
    """Shrink the probes, once for all methods."""
    input:
        unpack(made_by(faces="register or locate")),
    output:
        low=cached("degrade", "faces.npz"),
    priority: 1


use rule report_step as list_pictures with:
    """Save the split of a custom dataset, or the list of its pictures that were rejected."""
    input:
        LAST_RESET,
    output:
        listing=f"{FACESR_RESULTS}/dataset/{{item}}",
