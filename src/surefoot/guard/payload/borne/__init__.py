"""A load that nobody announces, borne on the arms or the trunk and felt by joint torques alone."""
