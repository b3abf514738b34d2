// A robot on Fast DDS, with ROS 2's names and qualities. It talks on 127.0.0.1 alone, by unicast.
//
// Standard input has the joints' names on one line, then a line for each tick: its time in nanoseconds, the
// specific force, the angular rate, and every q, dq and tau. The stop is pressed for the last ten ticks.
// Each tick's limits and command go to standard output, and then the first diagnostic.
#include <chrono>
#include <iostream>
#include <sstream>
#include <thread>

#include <fastdds/dds/domain/DomainParticipant.hpp>
#include <fastdds/dds/domain/DomainParticipantFactory.hpp>
#include <fastdds/dds/publisher/DataWriter.hpp>
#include <fastdds/dds/publisher/Publisher.hpp>
#include <fastdds/dds/subscriber/DataReader.hpp>
#include <fastdds/dds/subscriber/SampleInfo.hpp>
#include <fastdds/dds/subscriber/Subscriber.hpp>
#include <fastdds/rtps/transport/UDPv4TransportDescriptor.h>
#include <fastrtps/utils/IPLocator.h>

#include "messages.cxx"
#include "messagesPubSubTypes.cxx"

using namespace eprosima::fastdds::dds;
using namespace sensor_msgs::msg::dds_;
using namespace geometry_msgs::msg::dds_;

static DomainParticipant* join(int domain) {
  DomainParticipantQos qos;
  auto udp = std::make_shared<eprosima::fastdds::rtps::UDPv4TransportDescriptor>();
  udp->interfaceWhiteList.push_back("127.0.0.1");
  qos.transport().use_builtin_transports = false;
  qos.transport().user_transports.push_back(udp);
  eprosima::fastrtps::rtps::Locator_t loopback;
  eprosima::fastrtps::rtps::IPLocator::setIPv4(loopback, "127.0.0.1");
  // With a unicast locator and a peer of its own, it adds no multicast ones.
  qos.wire_protocol().builtin.metatrafficUnicastLocatorList.push_back(loopback);
  qos.wire_protocol().builtin.initialPeersList.push_back(loopback);
  qos.wire_protocol().default_unicast_locator_list.push_back(loopback);
  return DomainParticipantFactory::get_instance()->create_participant(domain, qos);
}

template <class Support> static Topic* topic(DomainParticipant* participant, const char* name) {
  TypeSupport type(new Support());
  type->auto_fill_type_information(false);
  type->auto_fill_type_object(false);
  type.register_type(participant);
  return participant->create_topic(name, type.get_type_name(), TOPIC_QOS_DEFAULT);
}

static void rest() { std::this_thread::sleep_for(std::chrono::milliseconds(10)); }

template <class Support> static DataWriter* writer(DomainParticipant* participant, const char* name, bool latched) {
  DataWriterQos qos;
  qos.reliability().kind = latched ? RELIABLE_RELIABILITY_QOS : BEST_EFFORT_RELIABILITY_QOS;
  qos.durability().kind = latched ? TRANSIENT_LOCAL_DURABILITY_QOS : VOLATILE_DURABILITY_QOS;
  qos.data_sharing().off();
  auto made = participant->create_publisher(PUBLISHER_QOS_DEFAULT)->create_datawriter(topic<Support>(participant, name), qos);
  for (PublicationMatchedStatus status; !status.current_count; rest()) made->get_publication_matched_status(status);
  return made;
}

template <class Support> static DataReader* reader(DomainParticipant* participant, const char* name) {
  DataReaderQos qos;
  qos.reliability().kind = RELIABLE_RELIABILITY_QOS;
  qos.endpoint().history_memory_policy = eprosima::fastrtps::rtps::PREALLOCATED_WITH_REALLOC_MEMORY_MODE;
  qos.data_sharing().off();
  return participant->create_subscriber(SUBSCRIBER_QOS_DEFAULT)->create_datareader(topic<Support>(participant, name), qos);
}

template <class Message> static bool take(DataReader* from, Message& message, int patience_s) {
  SampleInfo info;
  return from->wait_for_unread_message(eprosima::fastrtps::Duration_t(patience_s, 0)) &&
         from->take_next_sample(&message, &info) == ReturnCode_t::RETCODE_OK && info.valid_data;
}

int main(int, char** words) {
  auto participant = join(std::stoi(words[1]));
  auto limits_in = reader<surefoot_msgs::msg::dds_::Limits_PubSubType>(participant, "rt/surefoot/limits");
  auto twist_in = reader<Twist_PubSubType>(participant, "rt/cmd_vel");
  auto health_in = reader<diagnostic_msgs::msg::dds_::DiagnosticArray_PubSubType>(participant, "rt/diagnostics");
  auto imu_out = writer<Imu_PubSubType>(participant, "rt/imu", false);
  auto joints_out = writer<JointState_PubSubType>(participant, "rt/joint_states", false);
  auto twist_out = writer<Twist_PubSubType>(participant, "rt/cmd_vel_raw", false);
  auto stop_out = writer<std_msgs::msg::dds_::Bool_PubSubType>(participant, "rt/emergency_stop", true);
  auto clock_out = writer<rosgraph_msgs::msg::dds_::Clock_PubSubType>(participant, "rt/clock", false);
  diagnostic_msgs::msg::dds_::DiagnosticArray_ health;
  while (!take(health_in, health, 1)) {}

  Imu_ imu;
  JointState_ joints;
  Twist_ asked, sent;
  asked.linear().x(1.5);
  std::string line;
  std::getline(std::cin, line);
  std::istringstream names(line);
  for (std::string name; names >> name;) joints.name().push_back(name);
  std::vector<std::string> rows;
  while (std::getline(std::cin, line)) rows.push_back(line);
  std::cout.precision(17);
  for (size_t tick = 0; tick < rows.size(); ++tick) {
    std::istringstream row(rows[tick]);
    int64_t t_ns;
    row >> t_ns;
    for (auto vector : {&imu.linear_acceleration(), &imu.angular_velocity()}) row >> vector->x() >> vector->y() >> vector->z();
    for (auto values : {&joints.position(), &joints.velocity(), &joints.effort()}) {
      values->resize(joints.name().size());
      for (auto& value : *values) row >> value;
    }
    rosgraph_msgs::msg::dds_::Clock_ clock;
    clock.clock().sec(t_ns / 1000000000);
    clock.clock().nanosec(t_ns % 1000000000);
    imu.header().stamp(clock.clock());
    joints.header().stamp(clock.clock());
    if (tick % 120 == 0) {  // The heartbeat.
      std_msgs::msg::dds_::Bool_ pressed;
      pressed.data(tick + 10 >= rows.size());
      stop_out->write(&pressed);
      stop_out->wait_for_acknowledgments(eprosima::fastrtps::c_TimeInfinite);
    }
    imu_out->write(&imu);
    joints_out->write(&joints);
    twist_out->write(&asked);
    surefoot_msgs::msg::dds_::Limits_ limits;
    do clock_out->write(&clock);
    while (!take(limits_in, limits, 1) || limits.t_ns() != t_ns);
    while (!take(twist_in, sent, 1)) {}
    std::cout << t_ns << '\t' << limits.forward_mps() << '\t' << limits.stop() << '\t' << limits.cop_left().size() << '\t'
              << limits.reason() << '\t' << sent.linear().x() << '\n';
  }
  std::cout << health.status().at(0).name() << std::endl;
  participant->delete_contained_entities();
  DomainParticipantFactory::get_instance()->delete_participant(participant);
}
