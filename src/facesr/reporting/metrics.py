"""The metrics, and how each is named and printed."""

from facesr.evaluation import RECOGNISERS

# The metrics in each kind of score file.
METRICS = {
    "quality": ["psnr", "ssim", "texture_consistency", "mse", "pooled_psnr"],
    "recognition": [f"{name}_{measure}" for name in RECOGNISERS for measure in ("rank1", "auc")],
    "intervals": ["coverage", "half_width", "constant_half_width"],
    "neighbourhoods": [
        *("preserved_low", "preserved_high", "error_low", "error_high"),
        *("misfit_neighbours", "misfit_support"),
    ],
}
TITLES = {
    "psnr": "PSNR",
    "pooled_psnr": "PSNR of the mean MSE",
    "mse": "MSE",
    "ssim": "SSIM",
    "texture_consistency": "Texture",
    "coverage": "Coverage",
    "half_width": "Half-width",
    "constant_half_width": "Constant half-width",
    "rank1": "Rank-1",
    "auc": "AUC",
    "seconds": "Seconds",
    "preserved_low": "Neighbours kept by the small patch",
    "preserved_high": "Neighbours kept by the first estimate",
    "error_low": "RMSE of NE-LRM",
    "error_high": "RMSE of NE-HRM",
    "misfit_neighbours": "Misfit of NE-HRM",
    "misfit_support": "Misfit of the sparse support",
}


def metric_title(metric: str) -> str:
    recogniser, _, measure = metric.partition("_")
    if metric not in TITLES and measure in TITLES:
        return (
            f"{recogniser.upper() if len(recogniser) < 4 else recogniser.title()} {TITLES[measure]}"
        )
    return TITLES.get(metric, metric)


def axis_title(metric: str) -> str:
    return metric_title(metric) + (" (dB)" if metric.endswith("psnr") else "")


def decimals(metric: str) -> int:
    return {
        "psnr": 2,
        "pooled_psnr": 2,
        "mse": 1,
        "half_width": 2,
        "constant_half_width": 2,
        "ssim": 4,
    }.get(metric, 3)


def scale_title(dx: float | None, scale: float) -> str:
    return f"dx = {dx:.3g} ({scale:.3g}x)" if dx else f"{scale:.3g}x"
