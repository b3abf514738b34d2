import numpy as np

from surefoot import Frame, Guard, ImuSample, JointSample

guard = Guard("porter", "yard", admitted="yard")
rest = np.zeros(len(guard.joint_names))

t_ns = 0
frame = Frame(
    t_ns=t_ns,
    imu=ImuSample(t_ns, accel_mps2=np.array([0.0, 0.0, 9.81]), gyro_radps=np.zeros(3)),
    joints=JointSample(t_ns, q=rest, dq=rest),
)
limits = guard.step(frame)

print(limits.clamp((1.0, 0.0, 0.0), t_ns))  # (0.0, 0.0, 0.0)
print(limits.binding["forward_mps"])  # state
print(limits.reason)
