"""A small LSTM, from the `lstm` extra. It reads a window and gives all periods ahead at once."""

import numpy as np

from steward.agent.analyses.forecast.candidates import Predict
from steward.agent.analyses.series.baseline import Values

WIDTH, EPOCHS, LEAST_EXAMPLES = 24, 120, 60


def learn(values: Values, cycle: int, horizon: int) -> Predict | None:
    import torch

    window = 4 * max(cycle, 3)
    if len(values) - window - horizon < LEAST_EXAMPLES:
        return None
    stretches = np.lib.stride_tricks.sliding_window_view(values, window + horizon)
    level, unit = _frame(stretches[:, :window])
    examples = torch.tensor((stretches - level) / unit, dtype=torch.float32).clamp(-3, 3)
    with torch.random.fork_rng():
        torch.manual_seed(0)
        reader, head = torch.nn.LSTM(1, WIDTH, batch_first=True), torch.nn.Linear(WIDTH, horizon)
    optimiser = torch.optim.Adam([*reader.parameters(), *head.parameters()], lr=0.02)
    for _ in range(EPOCHS):
        optimiser.zero_grad()
        guess = head(reader(examples[:, :window, None])[0][:, -1])
        torch.nn.functional.l1_loss(guess, examples[:, window:]).backward()
        optimiser.step()

    def predict(past: Values, count: int) -> Values:
        level, unit = _frame(past[-window:])
        recent = torch.tensor((past[-window:] - level) / unit, dtype=torch.float32).clamp(-3, 3)
        ahead = head(reader(recent[None, :, None])[0][0, -1]).detach().numpy()
        return np.asarray(level + unit * ahead[:count], dtype=float)

    return predict


def _frame(windows: Values) -> tuple[Values, Values]:
    size = np.abs(windows).mean(axis=-1, keepdims=True)
    return windows.mean(axis=-1, keepdims=True), np.where(size > 0, size, 1)
