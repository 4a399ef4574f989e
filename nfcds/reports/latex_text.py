"""Any text as LaTeX that pdflatex sets with no package, and about how wide it comes out."""

import re
import unicodedata

_ESCAPED = {char: "\\" + char for char in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\`{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "--": "-{}-{}",
    "–": "{--}",
    "—": "{---}",
    "σ_y": r"\ensuremath{\sigma_y}",
    "\u200b": r"\allowbreak{}",
    "‘": "{`}",
    "’": "{'}",
    "“": "{``}",
    "”": "{''}",
}
_LETTERS = "ßss æae ÆAE œoe ŒOE øo ØO łl ŁL ıi …dots §S ¶P £pounds €texteuro ©copyright"
_SYMBOLS = (
    "αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa "
    "λlambda μmu µmu νnu ξxi πpi ρrho σsigma ςvarsigma τtau υupsilon φvarphi ϕphi χchi ψpsi "
    "ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega ×times ÷div "
    "±pm ∓mp ·cdot •bullet †dagger ‡ddagger ≤leq ≥geq ≈approx ≠neq ≡equiv ∼sim ≃simeq ∝propto "
    "≪ll ≫gg ∞infty √surd ∂partial ∇nabla ∑Sigma ∈in ∅emptyset ∘circ ⊙odot ⊗otimes ⊕oplus ℓell "
    "→rightarrow ←leftarrow ↑uparrow ↓downarrow ↔leftrightarrow ⇒Rightarrow ‖Vert ★star ¬neg"
)
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307", "`'^~=u.", strict=True))
_ACCENTS |= dict(zip("\u0308\u030a\u030b\u030c\u0323\u0327\u0331", '"rHvdcb', strict=True))
_TABLE = (
    _ESCAPED
    | {word[0]: rf"\{word[1:]}{{}}" for word in _LETTERS.split()}
    | {word[0]: rf"\ensuremath{{\{word[1:]}}}" for word in _SYMBOLS.split()}
    | {"−": r"\ensuremath{-}", "°": r"\ensuremath{^\circ}", "′": r"\ensuremath{'}"}
    | dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))
)
_ONLY_IN_T1 = "ąĄęĘįĮųŲðÐþÞđĐŋŊ«»‹›„‚"
LONGEST_WORD = 12  # that a narrow column is sure to hold


def latex_text(text: str, longest: int | None = None) -> str:
    """A word of over `longest` characters may be broken. A character that pdflatex has no glyph
    for is given by its code point."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    text = _with_breaks(text, longest) if longest else text
    return "".join(map(_part, re.findall(r"σ_y|--|.[\u0300-\u036f]*", text)))


def width(text: str) -> float:
    """In digits' widths, on the wide side for Computer Modern."""

    def one(char: str) -> float:
        if not char.isascii():
            return 8.0 if _part(char).startswith("{[}U+") else 1.05 if char == "–" else 1.6
        if char in "mwMW%&#@+=<>":
            return 2.0 if char in "MW" else 1.65
        return 0.7 if char in " .,:;!|'ijlf[]-I" else 1.5 if char.isupper() else 1.0

    return sum(map(one, text))


def unbreakable(text: str) -> list[str]:
    """The pieces of a breakable text that each stay on one line."""
    return re.split(r"[\s\u200b]|(?<=[A-Za-z]-)(?=[A-Za-z])", _with_breaks(text))


def _with_breaks(text: str, longest: int = LONGEST_WORD) -> str:
    piece = rf"(?:σ_y|[^/=,.][\u0300-\u036f]*){{1,{LONGEST_WORD}}}(?:[/=,]|\.\d{{0,6}})?|[/=,.]"
    long = rf"\S{{{longest + 1},}}"
    return re.sub(long, lambda word: "\u200b".join(re.findall(piece, word[0])), text)


def _part(part: str) -> str:
    if part in _TABLE:
        return _TABLE[part]
    if part.isascii() and part.isprintable():
        return part
    if part in _ONLY_IN_T1:
        return rf"{{\fontencoding{{T1}}\selectfont {part}}}"
    base, *marks = list(unicodedata.normalize("NFD", part))
    if marks and all(mark in _ACCENTS for mark in marks):
        text = _part(base)
        for mark in marks:
            text = rf"\{_ACCENTS[mark]}{{{text}}}"
        return text
    form = unicodedata.decomposition(part[0]).partition(" ")[0]
    if (plain := unicodedata.normalize("NFKC", part)) != part:
        raised = {"<super>": r"\textsuperscript", "<sub>": r"\textsubscript"}.get(form, "")
        return f"{raised}{{{''.join(map(_part, plain.replace('⁄', '/')))}}}"
    return "".join(rf"{{[}}U+{ord(char):04X}{{]}}\allowbreak{{}}" for char in part)
