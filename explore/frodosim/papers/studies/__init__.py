"""The studies under results/. Each module runs bundled sweeps and draws its findings from them."""

STUDIES = (
    "scaling",
    "feeding",
    "adders",
    "idealisations",
    "best",
    "memory",
    "landscape",
    "appliance",
    "secure_element",
)
