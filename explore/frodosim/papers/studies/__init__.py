"""The studies under results/. Each module runs bundled specs and draws its findings from them."""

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
    "gateway",
)
