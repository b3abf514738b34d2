<?xml version="1.0"?>
<package format="3">
  <name>surefoot_msgs</name>
  <version>0.2.0.dev0</version>
  <description>The limits that Surefoot publishes, and the inputs that have no standard message.</description>
  <maintainer email="surefoot@example.invalid">Surefoot</maintainer>
  <license>MIT</license>
  <buildtool_depend>ament_cmake</buildtool_depend>
  <buildtool_depend>rosidl_default_generators</buildtool_depend>
  <exec_depend>rosidl_default_runtime</exec_depend>
  <member_of_group>rosidl_interface_packages</member_of_group>
  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
