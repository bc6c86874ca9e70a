"""What a result depends on: settings, files, code and libraries, each as a short digest.

Every cache in facesr knows that it is stale by these digests.
"""
