import numpy as np


def psnr(faces, truth):
    return 10 * np.log10(255**2 / np.mean((faces - truth) ** 2))
