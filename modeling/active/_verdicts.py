"""Invented general verdicts, which the fast learner compares every comment with.

Remarks on two different details seldom contradict each other; two opposite verdicts on one topic
usually do. How near a comment lies to these sentences tells the two apart without any label.
"""

TOPICS = 3

# For each aspect and topic: praise, then the criticism that would contradict it.
VERDICTS = {
    "motivation": (
        ("The problem is important and interesting.", "The motivation is weak and unconvincing."),
        ("The work is well motivated.", "The contribution is of little significance or interest."),
        (
            "This is a significant contribution that will be useful to the community.",
            "I do not see why this would be useful.",
        ),
    ),
    "clarity": (
        (
            "The paper is well written and easy to follow.",
            "The paper is poorly written and hard to follow.",
        ),
        ("The presentation is clear.", "The presentation is unclear and needs to be improved."),
        (
            "The method is explained well.",
            "I found the paper confusing and difficult to understand.",
        ),
    ),
    "soundness": (
        (
            "The results are convincing and support the claims.",
            "The results are not convincing and do not support the claims.",
        ),
        ("The approach is technically sound.", "The approach is flawed and not justified."),
        (
            "The method clearly outperforms the baselines.",
            "The improvement over the baselines is marginal.",
        ),
    ),
    "substance": (
        (
            "The experiments are thorough and extensive.",
            "The experiments are limited and insufficient.",
        ),
        ("The evaluation is comprehensive.", "The evaluation is weak."),
        ("The analysis is detailed.", "The analysis lacks depth."),
    ),
    "originality": (
        ("The idea is novel.", "The novelty is limited."),
        ("The approach is new and original.", "The approach is incremental and not original."),
        ("Nobody has done this before.", "This has been done before."),
    ),
    "meaningful_comparison": (
        ("The related work is well covered.", "The discussion of related work is inadequate."),
        (
            "The comparison with the baselines is fair and thorough.",
            "The comparison with other methods is missing or unfair.",
        ),
        ("The paper is well placed in the literature.", "The baselines are weak."),
    ),
    "replicability": (
        (
            "There is enough detail to reproduce the results.",
            "There is not enough detail to reproduce the results.",
        ),
        ("The code is available.", "The code is not available."),
        (
            "The experimental setup is fully described.",
            "Details of the experimental setup are missing.",
        ),
    ),
}
