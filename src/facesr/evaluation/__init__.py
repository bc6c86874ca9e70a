"""Scores of upscaled faces. The metrics and the recognisers, by name."""

from facesr.evaluation.metric import Metric
from facesr.evaluation.recogniser import Recogniser
from facesr.settings import Catalogue

METRICS = Catalogue[Metric](
    "metric",
    __name__,
    mse="quality.MSE",
    psnr="quality.PSNR",
    ssim="quality.SSIM",
    texture_consistency="quality.TextureConsistency",
)
# Every run is scored by these, in one job. Any other is computed where it is asked for.
STANDARD_METRICS = ("mse", "psnr", "ssim", "texture_consistency")

RECOGNISERS = Catalogue[Recogniser](
    "recogniser",
    __name__,
    lbp="lbp.LBP",
    gabor="gabor.Gabor",
    dfd="dfd.DFD",
    cosine="pixels.PixelCosine",
    dlib="deep.DlibResNet",
    onnx="deep.OnnxModel",
)
