"""What LaTeX and the common packages define, as far as it changes a formula or a conditional."""

_PAIRS = {
    "abs envert": (r"\lvert", r"\rvert"),
    "norm enVert": (r"\lVert", r"\rVert"),
    "del pqty intoo": ("(", ")"),
    "sbr bqty intcc": ("[", "]"),
    "intco": ("[", ")"),
    "intoc": ("(", "]"),
    "cbr Bqty set": (r"\{", r"\}"),
    "ceil": (r"\lceil", r"\rceil"),
    "floor": (r"\lfloor", r"\rfloor"),
}
USUAL_DEFINITIONS = "".join(
    rf"\DeclarePairedDelimiter\{name}{{{left}}}{{{right}}}"
    for names, (left, right) in _PAIRS.items()
    for name in names.split()
) + (
    r"\def\ensuremath#1{#1} \def\xspace{} \def\protect{} \def\relax{} \def\ignorespaces{}"
    r"\def\ignorespacesafterend{} \def\unskip{} \def\long{} \def\protected{} \def\empty{}"
    r"\def\@empty{} \def\space{ } \def\bgroup{{\iffalse}\fi} \def\egroup{\iffalse{\fi}}"
    r"\NewDocumentCommand\color{om}{} \NewDocumentCommand\textcolor{omm}{#3}"
    r"\NewDocumentCommand\smash{om}{{#2}} \def\mathclap#1{#1} \def\AtBeginDocument#1{#1}"
    r"\def\equation{\begin{equation}} \def\endequation{\end{equation}}"
    r"\def\align{\begin{align}} \def\endalign{\end{align}}"
    r"\def\eqnarray{\begin{eqnarray}} \def\endeqnarray{\end{eqnarray}}"
    r"\def\@firstoftwo#1#2{#1} \def\@secondoftwo#1#2{#2} \def\@gobble#1{}"
    r"\def\@setfontsize#1#2#3{} \NewDocumentCommand\allowdisplaybreaks{o}{}"
    r"\def\@choose#1{#1\expandafter\@firstoftwo\else\expandafter\@secondoftwo\fi}"
    r"\def\newtoggle#1{\expandafter\newif\csname if#1\endcsname}"
    r"\def\settoggle#1#2{\csname#1#2\endcsname} \def\toggletrue#1{\settoggle{#1}{true}}"
    r"\def\togglefalse#1{\settoggle{#1}{false}} \def\iftoggle#1{\ifthenelse{\boolean{#1}}}"
    r"\let\newboolean\newtoggle \let\setboolean\settoggle \let\newbool\newtoggle"
    r"\let\setbool\settoggle \let\booltrue\toggletrue \let\boolfalse\togglefalse"
    r"\let\ifbool\iftoggle \def\ifstrempty#1{\ifthenelse{\equal{#1}{}}} \let\ifblank\ifstrempty"
    r"\def\@ifundefined#1#2#3{\@choose{\ifcsname#1\endcsname}{#3}{#2}}"
    r"\def\IfBooleanTF#1{\ifthenelse{\equal{#1}{\BooleanTrue}}}"
    r"\def\IfNoValueTF#1{\ifthenelse{\equal{#1}{-NoValue-}}}"
    r"\def\IfValueTF#1#2#3{\IfNoValueTF{#1}{#3}{#2}} \def\IfValueT#1#2{\IfValueTF{#1}{#2}{}}"
    r"\def\IfBooleanT#1#2{\IfBooleanTF{#1}{#2}{}}"
)

FIXED = frozenset(
    f"\\{name}"
    for name in [
        "begin",
        "end",
        "par",
        "item",
        "label",
        "ref",
        "eqref",
        "cite",
        "left",
        "right",
        "text",
        "chapter",
        "section",
        "subsection",
        "subsubsection",
        "paragraph",
        "footnote",
        "caption",
        "maketitle",
        "title",
        "author",
        "normalsize",
        "small",
        "large",
        "proof",
        "endproof",
        "newtheorem",
        "document",
        "enddocument",
        "equation",
        "endequation",
        "align",
        "endalign",
        "eqnarray",
        "endeqnarray",
        "qedhere",
        "quad",
    ]
)
"""A draft redefines these only to change how they look."""

WELL_KNOWN = frozenset(
    [
        "acronym",
        "algorithm",
        "algorithm2e",
        "algorithmic",
        "algorithmicx",
        "algpseudocode",
        "amsbsy",
        "amsfonts",
        "amsmath",
        "amssymb",
        "amstext",
        "amsthm",
        "appendix",
        "array",
        "authblk",
        "babel",
        "bbm",
        "bbold",
        "biblatex",
        "blindtext",
        "bm",
        "booktabs",
        "calc",
        "cancel",
        "caption",
        "cite",
        "cleveref",
        "color",
        "commath",
        "comment",
        "csquotes",
        "dsfont",
        "enumerate",
        "enumitem",
        "environ",
        "epsfig",
        "etoolbox",
        "fancybox",
        "fancyhdr",
        "float",
        "fontenc",
        "framed",
        "fullpage",
        "geometry",
        "graphics",
        "graphicx",
        "hyperref",
        "IEEEtrantools",
        "ifthen",
        "inputenc",
        "latexsym",
        "lipsum",
        "listings",
        "lmodern",
        "mathrsfs",
        "mathtools",
        "mdframed",
        "microtype",
        "multicol",
        "multirow",
        "natbib",
        "nicefrac",
        "parskip",
        "pgfplots",
        "physics",
        "placeins",
        "setspace",
        "subcaption",
        "subfig",
        "subfigure",
        "tabularx",
        "tcolorbox",
        "thm-restate",
        "thmtools",
        "tikz",
        "times",
        "titlesec",
        "todonotes",
        "url",
        "verbatim",
        "wrapfig",
        "xcolor",
        "xparse",
        "xspace",
    ]
)
"""Packages that come with TeX, so that no one misses them beside a draft."""
