use rule step as get_dataset with:
    """Download a dataset, unless it is there already."""
    output:
        ready=f"{CACHE}/datasets/{{job}}/ready",
    log:
        f"{CACHE}/datasets/{{job}}/job.log",


use rule step as register with:
    """Bring the pictures of one role to the common frame."""
    input:
        ready=parent("ready"),
    output:
        faces=f"{CACHE}/faces/{{job}}/faces.npz",
    log:
        f"{CACHE}/faces/{{job}}/job.log",


use rule step as degrade with:
    """Shrink the probes, once for all methods."""
    input:
        faces=parent("faces"),
    output:
        low=f"{CACHE}/probes/{{job}}/faces.npz",
    log:
        f"{CACHE}/probes/{{job}}/job.log",


use rule step as locate with:
    """Shrink whole photographs, and register them by landmarks found in the small pictures."""
    input:
        photographs=parent("photographs"),
        train=parent("train"),
    output:
        faces=f"{CACHE}/located/{{job}}/faces.npz",
    log:
        f"{CACHE}/located/{{job}}/job.log",


use rule step as list_pictures with:
    """Save the split of the user's own pictures, or the list of those that were rejected."""
    input:
        version(),
    output:
        listing=f"{RESULTS}/dataset/{{item}}",
    log:
        f"{RESULTS}/logs/dataset/{{item}}.log",
