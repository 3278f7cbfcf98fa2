"""A controller of your own that reuses the built-in observers: an arm that is led by hand.

It holds its pose firmly. While someone pushes, the pose that it holds drifts with the push.
"""

import numpy as np

import drivetwin as dt


class FollowTheHand:
    def __init__(self) -> None:
        self.observer = dt.DisturbanceObserver(bandwidth=50, source="torque_sensor")
        self.friction = dt.FrictionCompensation("sensor")
        self.pose = np.zeros(2)

    def reset(self, m: dt.Measurement) -> None:
        self.observer.reset(m)
        self.friction.reset(m)
        self.pose = m.measured_position

    def __call__(self, m: dt.Measurement) -> dt.Command:
        push = self.observer.update(m)
        beyond_noise = push - np.clip(push, -2.0, 2.0)  # Nm
        velocity = beyond_noise / [200.0, 50.0]
        self.pose = self.pose + velocity * m.period
        return dt.Command(
            position=self.pose,
            velocity=velocity,
            stiffness=[5000.0, 1000.0],
            damping=[500.0, 80.0],
            torque=m.model.gravity(m.measured_position) + self.friction.update(m),
        )


if __name__ == "__main__":
    sim = dt.load("two_link")
    sim.controller = FollowTheHand()
    sim.push("tip", force=[0, 0, 20], start=0.2, duration=1.0)
    height = sim.run(3.0)["tip_position"][:, 2]
    print(f"The tip was led {1000 * (height[-1] - height[0]):.0f} mm up, and stayed there.")
