# What `rostopic echo -p` writes for a JointState.
#   surefoot check fake_joints.csv --map rostopic-joints.yaml
version: 1
streams:
  - time: field.header.stamp
    joints: [joint_0, joint_1, joint_2, joint_3, joint_4, joint_5]
    columns:
      q: "field.position*"
      dq: "field.velocity*"
      tau: "field.effort*"
