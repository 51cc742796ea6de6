"""Points in, a slope and a centre out: a file for each family, and one registry of methods.

Start with `base.py`. Then, by the chapter that explains them:

- 9 and 11, the closed forms: `formulas`, `closed_form`, and for Chapter 10, `exact_sets`.
- 12 and 14, error bars and scatter: `cloud`, `search`, `york`; for refits, `iterative`, `newton`.
- 16, two methods: `weighted_deming`, `passing_bablok`.
- 18, weights: `candidate_profiles`, `weighted_lines`, `error_profile`, `profile_weighted`.
- 5, planes: `closest_plane`.
- 8, curves: `differences`, `feet`, `trial_curves`, `curve_search`.
"""
