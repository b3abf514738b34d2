"""Starts `surefoot live` with a ROS 2 stack: ros2 launch surefoot.launch.py robot:=... site:=... admitted:=..."""

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, ExecuteProcess, Shutdown
from launch.substitutions import LaunchConfiguration

OPTIONS = {
    "robot": None,
    "site": None,
    "admitted": None,
    "map": "unitree-g1+unitree-walker",
    "mode": "shadow",
    "interface": "127.0.0.1",
    "peer": "127.0.0.1",
    "out": "surefoot-out",
}
"""Each with its default, or None if it must be given."""


def generate_launch_description():
    arguments = [DeclareLaunchArgument(name, default_value=value) for name, value in OPTIONS.items()]
    # Surefoot has a Python of its own, which must not see ROS's packages.
    words = ["env", "-u", "PYTHONPATH", LaunchConfiguration("surefoot"), "live"]
    for name in OPTIONS:
        words += [f"--{name}", LaunchConfiguration(name)]
    guard = ExecuteProcess(cmd=words, output="screen", on_exit=Shutdown(reason="the guard has ended"))
    return LaunchDescription([DeclareLaunchArgument("surefoot", default_value="surefoot"), *arguments, guard])
