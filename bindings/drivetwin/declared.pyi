# Written by ./dev generate from the declarations. Do not edit.

from typing import Any, Literal

from .parameters import Controller, Declared, Registered, Section, Trajectory

CONTROLLERS: dict[str, type[Registered]]
TRAJECTORIES: dict[str, type[Registered]]

class _DriveParametersMotor(Section):
    kind: Literal["pmsm", "dc"]
    """A brushed DC motor uses the q axis alone, with Kt = Ke = pole_pairs x flux_linkage """
    pole_pairs: int
    """Pairs of magnet poles """
    resistance: float
    """Per phase, star equivalent, at 20 C [ohm] """
    inductance_d: float
    """Per phase, along the magnets [H] """
    inductance_q: float
    """Per phase, across the magnets [H] """
    flux_linkage: float
    """Of the magnets, phase peak, at 20 C: Kt = 1.5 x pole_pairs x this [Wb] """
    inertia: float
    """Of the rotor [kg m2] """
    saturation_current: float
    """The q current above which Kt falls [A] """
    saturation_droop: float
    """At twice the saturation current, Kt is divided by 1 + this """
    cogging_torque: float
    """Amplitude of the cogging [Nm] """
    cogging_periods: int
    """Cogging periods in a motor turn """
    iron_drag: float
    """Constant drag from magnetic hysteresis [Nm] """
    iron_viscous: float
    """Drag from eddy currents [Nms/rad] """
    resistance_per_kelvin: float
    """Relative rise of resistance with winding temperature [1/K] """
    flux_per_kelvin: float
    """Relative change of magnet flux with housing temperature [1/K] """

class _DriveParametersGear(Section):
    ratio: float
    """Motor turns for each turn of the joint """
    stiffness: Any
    """One value, or three: below, between and above the knees [Nm/rad] """
    stiffness_knees: Any
    """The two torques at which the stiffness changes [Nm] """
    damping: float
    """Across the gear's spring [Nms/rad] """
    backlash: float
    """Total play [rad] """
    preload: float
    """The play stays closed below this torque [Nm] """
    hysteresis: float
    """Width of a full torsion loop at zero torque [rad] """
    transmission_error: float
    """Kinematic error, peak to peak [rad] """
    transmission_error_periods: int
    """Periods of that error in a motor turn """
    input_inertia: float
    """Of the gear's input shaft [kg m2] """
    rated_torque: float | None
    """Continuous rating, for reports and for choosing a drive [Nm] """

class _DriveParametersFriction(Section):
    coulomb: float
    """Sliding friction without load, at the joint [Nm] """
    stiction: float
    """Breakaway is coulomb x (1 + this) """
    stribeck_velocity: float
    """Joint speed at which half the stiction is left [rad/s] """
    viscous: float
    """At the joint, at 20 C [Nms/rad] """
    load_driving: float
    """Friction for each Nm of gear torque while the motor drives the load """
    load_backdriving: float
    """The same while the load drives the motor; 1 or more locks the gear """
    viscous_per_kelvin: float
    """Viscous friction goes with exp(this x (housing temperature - 20 C)) [1/K] """

class _DriveParametersLink(Section):
    damping: float
    """Viscous friction of the link's bearing [Nms/rad] """

class _DriveParametersThermal(Section):
    ambient: float
    """Temperature of the surroundings [C] """
    start: float | None
    """Of winding and housing at the start; ambient if unset [C] """
    winding_capacity: float
    """Heat capacity of the winding [J/K] """
    winding_resistance: float
    """From winding to housing [K/W] """
    housing_capacity: float
    """Heat capacity of housing, magnets and gear [J/K] """
    housing_resistance: float
    """From housing to ambient [K/W] """

class _DriveParametersInverter(Section):
    kind: Literal["averaged", "switched"]
    """Mean voltages, or every edge of the PWM """
    switching_rate: float
    """PWM carrier; a multiple of 10 kHz for the switched inverter [Hz] """
    dead_time: float
    """Both switches of a leg are off for this long [s] """
    on_resistance: float
    """Of one switch [ohm] """
    switching_time: float
    """Length of one edge, which sets the switching loss [s] """

class _DriveParametersSupply(Section):
    voltage: float
    """Of the source; drives that start with the same voltage share a bus [V] """
    resistance: float
    """Of source and cable; a shared bus takes the largest [ohm] """
    capacitance: float
    """This drive's part of the bus capacitor [F] """
    regenerative: bool
    """The source takes current back, as a battery does """
    brake_voltage: float | None
    """The brake resistor conducts above this; 1.12 x the starting voltage if unset [V] """
    brake_resistance: float
    """This drive's brake resistor [ohm] """

class _DriveParametersCurrentLoop(Section):
    bandwidth: float
    """Sets kp = this x L and ki = this x R [rad/s] """
    kp: float | None
    """In place of the bandwidth's, on both axes [V/A] """
    ki: float | None
    """In place of the bandwidth's, on both axes [V/(A s)] """
    filter_bandwidth: float | None
    """Low-pass on the measured dq currents; none if unset [rad/s] """
    decoupling: bool
    """Feed back-EMF and the cross terms forward """
    mtpa: bool
    """Choose the d current for most torque per amp """
    field_weakening: bool
    """Use negative d current when the voltage runs out """
    dead_time_compensation: float
    """Share of the dead time's voltage that is added back """

class _DriveParametersFirmware(Section):
    velocity_estimator: Literal["pll", "low_pass"]
    """How velocity comes from the motor encoder """
    velocity_bandwidth: float
    """Of that estimator [rad/s] """
    temperature_compensation: bool
    """Correct the believed resistance and flux for measured temperatures """
    flux_observer: bool
    """Estimate the magnet flux from back-EMF while turning """
    flux_observer_bandwidth: float
    """Of the flux observer [rad/s] """
    resistance_scale: float
    """Believed over true resistance """
    inductance_d_scale: float
    """Believed over true Ld """
    inductance_q_scale: float
    """Believed over true Lq """
    flux_scale: float
    """Believed over true flux, and so Kt """

class _DriveParametersMotorEncoder(Section):
    resolution: float
    """One count; zero for no quantisation [rad] """
    noise: float
    """White noise, rms [rad] """
    offset: float
    """Added to every reading [rad] """
    delay: float
    """Age of a reading, rounded to whole ticks [s] """

class _DriveParametersLinkEncoder(Section):
    resolution: float
    """One count; zero for no quantisation [rad] """
    noise: float
    """White noise, rms [rad] """
    offset: float
    """Added to every reading [rad] """
    delay: float
    """Age of a reading, rounded to whole ticks [s] """

class _DriveParametersCurrentSensor(Section):
    resolution: float
    """One count; zero for no quantisation [A] """
    noise: float
    """White noise, rms [A] """
    offset: float
    """Added to every reading [A] """
    delay: float
    """Age of a reading, rounded to whole ticks [s] """

class _DriveParametersTorqueSensor(Section):
    resolution: float
    """One count; zero for no quantisation [Nm] """
    noise: float
    """White noise, rms [Nm] """
    offset: float
    """Added to every reading [Nm] """
    delay: float
    """Age of a reading, rounded to whole ticks [s] """

class _DriveParametersLimits(Section):
    current: float
    """On the current reference, phase peak [A] """
    torque: float
    """On the joint law's torque [Nm] """

class _DriveParametersModes(Section):
    soft_stiffness: float | None
    """The default of the soft mode, as far as it is stable; from the load if unset [Nm/rad] """
    precise_stiffness: float | None
    """The same for the precise mode [Nm/rad] """

class _DriveParametersProtection(Section):
    enabled: bool
    """Off: nothing trips or derates, but the emergency stop still works """
    watchdog_time: float
    """Longest wait for a command [s] """
    watchdog_action: Literal["zero", "hold"]
    """What becomes of the torque after that wait """
    stop_time: float
    """An emergency stop ramps the torque to zero over this, then coasts [s] """
    over_current: float | None
    """Trip level; 1.5 x limits.current if unset [A] """
    over_speed: float | None
    """Trip level at the joint; none if unset [rad/s] """
    under_voltage: float | None
    """Trip level; 0.6 x the starting voltage if unset [V] """
    over_voltage: float | None
    """Trip level; 1.3 x the starting voltage if unset [V] """
    gear_overload: float | None
    """Trip level; none if unset [Nm] """
    derating_temperature: float
    """Above this winding temperature the current limit falls, to a quarter at the trip [C] """
    trip_temperature: float
    """Of the winding [C] """

class _DriveParametersFault(Section):
    encoder_reversed: bool
    """The motor encoder counts backwards """
    phases_swapped: bool
    """Motor leads B and C are exchanged """
    encoder_lost: bool
    """The motor encoder stops answering """
    encoder_zero: float
    """Electrical error of the encoder's zero [rad] """

class _DriveParametersEffects(Section):
    friction: bool
    """Coulomb, Stribeck, viscous and load-dependent gear friction """
    cogging: bool
    """Cogging torque """
    iron_loss: bool
    """Drag from the motor's iron """
    saturation: bool
    """Fall of Kt at high current """
    hysteresis: bool
    """The gear's torsion loop """
    backlash: bool
    """The gear's play """
    transmission_error: bool
    """The gear's kinematic error """
    dead_time: bool
    """The inverter's dead time """
    switch_loss: bool
    """Conduction and switching losses of the inverter """
    noise: bool
    """Noise of all sensors """
    quantisation: bool
    """Resolution of all sensors """
    sensor_offset: bool
    """Offsets of all sensors """
    sensor_delay: bool
    """Delays of all sensors """
    heating: bool
    """Off: temperatures stay where they are """
    bus_sag: bool
    """Off: the bus stays at the source's voltage, both ways """
    pwm_delay: bool
    """A new voltage acts one tick after it is computed """

class DriveParameters(Declared):
    description: str
    """One line on what this drive is """
    @property
    def motor(self) -> _DriveParametersMotor: ...
    @motor.setter
    def motor(self, value: object) -> None: ...
    @property
    def gear(self) -> _DriveParametersGear: ...
    @gear.setter
    def gear(self, value: object) -> None: ...
    @property
    def friction(self) -> _DriveParametersFriction: ...
    @friction.setter
    def friction(self, value: object) -> None: ...
    @property
    def link(self) -> _DriveParametersLink: ...
    @link.setter
    def link(self, value: object) -> None: ...
    @property
    def thermal(self) -> _DriveParametersThermal: ...
    @thermal.setter
    def thermal(self, value: object) -> None: ...
    @property
    def inverter(self) -> _DriveParametersInverter: ...
    @inverter.setter
    def inverter(self, value: object) -> None: ...
    @property
    def supply(self) -> _DriveParametersSupply: ...
    @supply.setter
    def supply(self, value: object) -> None: ...
    @property
    def current_loop(self) -> _DriveParametersCurrentLoop: ...
    @current_loop.setter
    def current_loop(self, value: object) -> None: ...
    @property
    def firmware(self) -> _DriveParametersFirmware: ...
    @firmware.setter
    def firmware(self, value: object) -> None: ...
    @property
    def motor_encoder(self) -> _DriveParametersMotorEncoder: ...
    @motor_encoder.setter
    def motor_encoder(self, value: object) -> None: ...
    @property
    def link_encoder(self) -> _DriveParametersLinkEncoder: ...
    @link_encoder.setter
    def link_encoder(self, value: object) -> None: ...
    @property
    def current_sensor(self) -> _DriveParametersCurrentSensor: ...
    @current_sensor.setter
    def current_sensor(self, value: object) -> None: ...
    @property
    def torque_sensor(self) -> _DriveParametersTorqueSensor: ...
    @torque_sensor.setter
    def torque_sensor(self, value: object) -> None: ...
    @property
    def limits(self) -> _DriveParametersLimits: ...
    @limits.setter
    def limits(self, value: object) -> None: ...
    @property
    def modes(self) -> _DriveParametersModes: ...
    @modes.setter
    def modes(self, value: object) -> None: ...
    @property
    def protection(self) -> _DriveParametersProtection: ...
    @protection.setter
    def protection(self, value: object) -> None: ...
    @property
    def fault(self) -> _DriveParametersFault: ...
    @fault.setter
    def fault(self, value: object) -> None: ...
    @property
    def effects(self) -> _DriveParametersEffects: ...
    @effects.setter
    def effects(self, value: object) -> None: ...

class _PIDCascade(Section):
    position_gain: Any
    """Velocity demand for each radian of error; 0 leaves a plain velocity loop [1/s] """
    kp: Any
    """Proportional gain of the velocity loop [Nms/rad] """
    ki: Any
    """Integral gain of the velocity loop [Nm/rad] """
    velocity_limit: Any
    """The largest velocity demand [rad/s] """

class _PIDObserver(Section):
    enabled: bool
    """Cancel outside torque, and with it the compliance """
    bandwidth: float | None
    """How fast the estimate follows; if unset, as fast as delay and gear safely allow [rad/s] """
    source: Literal["current", "torque_sensor"]
    """The motor currents, which need a friction model, or the joint torque sensors """

class _PIDFriction(Section):
    compensation: Literal["off", "feedforward", "model", "sensor", "auto"]
    """From the model at the target's or the measured velocity, or observed with the torque sensor; auto is the last, on joints with friction to speak of """
    share: float | None
    """How much of it is cancelled; if unset, 1 by feedforward, 0.7 by model, 0.99 by sensor """
    bandwidth: float
    """Of the observer on the torque sensor [rad/s] """

class _PIDTorqueFeedback(Section):
    enabled: bool
    """Feed the joint torque sensor back """
    damping_ratio: float
    """Added to the gear's resonance, where the control rate can reach it """
    gain: float
    """On the torque error; rotor and friction feel 1 + gain times smaller """

class _PIDNotch(Section):
    enabled: bool
    """Filter the torque demand """
    frequency: Any
    """The middle of the band; if unset, the gear's resonance in the start pose [Hz] """
    width: float
    """Between the half-power points, over the frequency """
    depth: float
    """The share that is taken out in the middle """

class _PIDBacklash(Section):
    enabled: bool
    """Take up the gear's play, by gravity load or direction of motion """
    play: Any
    """The total play; the believed gear's if unset [rad] """
    bandwidth: float
    """How fast the play is crossed [rad/s] """

class _PIDCollision(Section):
    enabled: bool
    """Watch for collisions; switching it off clears the alarm """
    reaction: Literal["stop", "limp", "retreat", "none"]
    """Hold the pose, only carry the weight, back away from the force, or only report """
    threshold: Any
    """The outside torque that counts; if unset, a tenth of the torque limit, plus the dry friction when the source is the current [Nm] """
    retreat_distance: float
    """Of the joint that moves farthest [rad] """
    retreat_time: float
    """How long the retreat takes [s] """
    bandwidth: float | None
    """How fast the estimate follows; if unset, as fast as delay and gear safely allow [rad/s] """
    source: Literal["current", "torque_sensor"]
    """The motor currents, which need a friction model, or the joint torque sensors """

class PID(Controller):
    kp: Any
    """Proportional gain [Nm/rad] """
    ki: Any
    """Integral gain [Nm/(rad s)] """
    kd: Any
    """Derivative gain [Nms/rad] """
    form: Literal["parallel", "cascade"]
    """One law with kp, ki and kd, or a position loop around a velocity loop """
    @property
    def cascade(self) -> _PIDCascade: ...
    @cascade.setter
    def cascade(self, value: object) -> None: ...
    derivative_bandwidth: float | None
    """A low-pass on the derivative term; if unset, only the drive's velocity filter [rad/s] """
    anti_windup: bool
    """Stop integrating further into a limit """
    output: Literal["torque", "voltage"]
    """With voltage, the gains are in volts and bypass the current loop """
    gravity: bool
    """Feed the model's gravity torque forward """
    inverse_dynamics: bool
    """Feed the model's inertial and Coriolis torque for the target's motion forward """
    bandwidth: Any
    """Natural frequency in the start pose; sets the gains that are unset [rad/s] """
    damping_ratio: float
    """Sets the damping where that is unset; 1 is critical """
    @property
    def observer(self) -> _PIDObserver: ...
    @observer.setter
    def observer(self, value: object) -> None: ...
    @property
    def friction(self) -> _PIDFriction: ...
    @friction.setter
    def friction(self, value: object) -> None: ...
    @property
    def torque_feedback(self) -> _PIDTorqueFeedback: ...
    @torque_feedback.setter
    def torque_feedback(self, value: object) -> None: ...
    @property
    def notch(self) -> _PIDNotch: ...
    @notch.setter
    def notch(self, value: object) -> None: ...
    @property
    def backlash(self) -> _PIDBacklash: ...
    @backlash.setter
    def backlash(self, value: object) -> None: ...
    @property
    def collision(self) -> _PIDCollision: ...
    @collision.setter
    def collision(self, value: object) -> None: ...
    def __init__(
        self,
        kp: Any = ...,
        ki: Any = ...,
        kd: Any = ...,
        *,
        form: Literal["parallel", "cascade"] = ...,
        cascade: object = ...,
        derivative_bandwidth: float | None = ...,
        anti_windup: bool = ...,
        output: Literal["torque", "voltage"] = ...,
        gravity: bool = ...,
        inverse_dynamics: bool = ...,
        bandwidth: Any = ...,
        damping_ratio: float = ...,
        observer: object = ...,
        friction: object = ...,
        torque_feedback: object = ...,
        notch: object = ...,
        backlash: object = ...,
        collision: object = ...,
    ) -> None: ...

class _ImpedanceSchedule(Section):
    by: Literal["time", "position", "error", "speed", "load"]
    """What the gains follow: the time, or each joint's angle, or the size of its error, velocity or sensed torque beyond gravity """
    points: Any
    """Rising values of that variable """
    stiffness: Any
    """The stiffness at each point, one a row [Nm/rad] """
    damping: Any
    """The damping at each point, one a row [Nms/rad] """

class _ImpedanceObserver(Section):
    enabled: bool
    """Cancel outside torque, and with it the compliance """
    bandwidth: float | None
    """How fast the estimate follows; if unset, as fast as delay and gear safely allow [rad/s] """
    source: Literal["current", "torque_sensor"]
    """The motor currents, which need a friction model, or the joint torque sensors """

class _ImpedanceFriction(Section):
    compensation: Literal["off", "feedforward", "model", "sensor", "auto"]
    """From the model at the target's or the measured velocity, or observed with the torque sensor; auto is the last, on joints with friction to speak of """
    share: float | None
    """How much of it is cancelled; if unset, 1 by feedforward, 0.7 by model, 0.99 by sensor """
    bandwidth: float
    """Of the observer on the torque sensor [rad/s] """

class _ImpedanceTorqueFeedback(Section):
    enabled: bool
    """Feed the joint torque sensor back """
    damping_ratio: float
    """Added to the gear's resonance, where the control rate can reach it """
    gain: float
    """On the torque error; rotor and friction feel 1 + gain times smaller """

class _ImpedanceNotch(Section):
    enabled: bool
    """Filter the torque demand """
    frequency: Any
    """The middle of the band; if unset, the gear's resonance in the start pose [Hz] """
    width: float
    """Between the half-power points, over the frequency """
    depth: float
    """The share that is taken out in the middle """

class _ImpedanceBacklash(Section):
    enabled: bool
    """Take up the gear's play, by gravity load or direction of motion """
    play: Any
    """The total play; the believed gear's if unset [rad] """
    bandwidth: float
    """How fast the play is crossed [rad/s] """

class _ImpedanceCollision(Section):
    enabled: bool
    """Watch for collisions; switching it off clears the alarm """
    reaction: Literal["stop", "limp", "retreat", "none"]
    """Hold the pose, only carry the weight, back away from the force, or only report """
    threshold: Any
    """The outside torque that counts; if unset, a tenth of the torque limit, plus the dry friction when the source is the current [Nm] """
    retreat_distance: float
    """Of the joint that moves farthest [rad] """
    retreat_time: float
    """How long the retreat takes [s] """
    bandwidth: float | None
    """How fast the estimate follows; if unset, as fast as delay and gear safely allow [rad/s] """
    source: Literal["current", "torque_sensor"]
    """The motor currents, which need a friction model, or the joint torque sensors """

class Impedance(Controller):
    stiffness: Any
    """Kp, the spring to the target [Nm/rad] """
    damping: Any
    """Kd, the damper to the target's velocity [Nms/rad] """
    inertia_feedforward: Any
    """M, which multiplies the target's acceleration; none if unset [kg m2] """
    torque: Any
    """A constant feed-forward torque [Nm] """
    @property
    def schedule(self) -> _ImpedanceSchedule: ...
    @schedule.setter
    def schedule(self, value: object) -> None: ...
    gravity: bool
    """Feed the model's gravity torque forward """
    inverse_dynamics: bool
    """Feed the model's inertial and Coriolis torque for the target's motion forward """
    bandwidth: Any
    """Natural frequency in the start pose; sets the gains that are unset [rad/s] """
    damping_ratio: float
    """Sets the damping where that is unset; 1 is critical """
    @property
    def observer(self) -> _ImpedanceObserver: ...
    @observer.setter
    def observer(self, value: object) -> None: ...
    @property
    def friction(self) -> _ImpedanceFriction: ...
    @friction.setter
    def friction(self, value: object) -> None: ...
    @property
    def torque_feedback(self) -> _ImpedanceTorqueFeedback: ...
    @torque_feedback.setter
    def torque_feedback(self, value: object) -> None: ...
    @property
    def notch(self) -> _ImpedanceNotch: ...
    @notch.setter
    def notch(self, value: object) -> None: ...
    @property
    def backlash(self) -> _ImpedanceBacklash: ...
    @backlash.setter
    def backlash(self, value: object) -> None: ...
    @property
    def collision(self) -> _ImpedanceCollision: ...
    @collision.setter
    def collision(self, value: object) -> None: ...
    def __init__(
        self,
        stiffness: Any = ...,
        damping: Any = ...,
        inertia_feedforward: Any = ...,
        gravity: bool = ...,
        *,
        torque: Any = ...,
        schedule: object = ...,
        inverse_dynamics: bool = ...,
        bandwidth: Any = ...,
        damping_ratio: float = ...,
        observer: object = ...,
        friction: object = ...,
        torque_feedback: object = ...,
        notch: object = ...,
        backlash: object = ...,
        collision: object = ...,
    ) -> None: ...

class _StiffnessControlAdaptive(Section):
    law: Literal["linear", "pi"]
    """The soft stiffness plus slope |error|, or that plus a leaking integral of |error| """
    slope: Any
    """Stiffness gained for each radian of error; if unset, it doubles at 0.04 rad [Nm/rad2] """
    ki: Any
    """Integral gain of the PI; slope times leak if unset [Nm/(rad2 s)] """
    leak: float
    """How fast the integral fades [1/s] """
    ceiling: Any
    """The most; the precise stiffness if unset [Nm/rad] """

class _StiffnessControlIdentification(Section):
    enabled: bool
    """Estimate Ld, Lq and psi while moving, and correct the torque """
    memory: float
    """The time of motion over which old data fades [s] """
    probe: float
    """A square wave on the d axis while moving, as a share of the current at full torque """

class _StiffnessControlObserver(Section):
    enabled: bool
    """Cancel outside torque, and with it the compliance """
    bandwidth: float | None
    """How fast the estimate follows; if unset, as fast as delay and gear safely allow [rad/s] """
    source: Literal["current", "torque_sensor"]
    """The motor currents, which need a friction model, or the joint torque sensors """

class _StiffnessControlFriction(Section):
    compensation: Literal["off", "feedforward", "model", "sensor", "auto"]
    """From the model at the target's or the measured velocity, or observed with the torque sensor; auto is the last, on joints with friction to speak of """
    share: float | None
    """How much of it is cancelled; if unset, 1 by feedforward, 0.7 by model, 0.99 by sensor """
    bandwidth: float
    """Of the observer on the torque sensor [rad/s] """

class _StiffnessControlTorqueFeedback(Section):
    enabled: bool
    """Feed the joint torque sensor back """
    damping_ratio: float
    """Added to the gear's resonance, where the control rate can reach it """
    gain: float
    """On the torque error; rotor and friction feel 1 + gain times smaller """

class _StiffnessControlNotch(Section):
    enabled: bool
    """Filter the torque demand """
    frequency: Any
    """The middle of the band; if unset, the gear's resonance in the start pose [Hz] """
    width: float
    """Between the half-power points, over the frequency """
    depth: float
    """The share that is taken out in the middle """

class _StiffnessControlBacklash(Section):
    enabled: bool
    """Take up the gear's play, by gravity load or direction of motion """
    play: Any
    """The total play; the believed gear's if unset [rad] """
    bandwidth: float
    """How fast the play is crossed [rad/s] """

class _StiffnessControlCollision(Section):
    enabled: bool
    """Watch for collisions; switching it off clears the alarm """
    reaction: Literal["stop", "limp", "retreat", "none"]
    """Hold the pose, only carry the weight, back away from the force, or only report """
    threshold: Any
    """The outside torque that counts; if unset, a tenth of the torque limit, plus the dry friction when the source is the current [Nm] """
    retreat_distance: float
    """Of the joint that moves farthest [rad] """
    retreat_time: float
    """How long the retreat takes [s] """
    bandwidth: float | None
    """How fast the estimate follows; if unset, as fast as delay and gear safely allow [rad/s] """
    source: Literal["current", "torque_sensor"]
    """The motor currents, which need a friction model, or the joint torque sensors """

class StiffnessControl(Controller):
    mode: Literal["soft", "precise", "adaptive"]
    """Yield, hold, or yield to a light touch and stiffen under load """
    stiffness: Any
    """At the link; if set, it outranks the mode [Nm/rad] """
    damping: Any
    """If unset, it follows the stiffness [Nms/rad] """
    soft_stiffness: Any
    """Of the soft mode [Nm/rad] """
    precise_stiffness: Any
    """Of the precise mode [Nm/rad] """
    @property
    def adaptive(self) -> _StiffnessControlAdaptive: ...
    @adaptive.setter
    def adaptive(self, value: object) -> None: ...
    current_d: Literal["mtpa", "zero", "by_stiffness"]
    """The firmware's choice, none, or more torque per amp the stiffer the demand """
    current_d_limit: float
    """The most that by_stiffness uses [A] """
    @property
    def identification(self) -> _StiffnessControlIdentification: ...
    @identification.setter
    def identification(self, value: object) -> None: ...
    gravity: bool
    """Feed the model's gravity torque forward """
    inverse_dynamics: bool
    """Feed the model's inertial and Coriolis torque for the target's motion forward """
    bandwidth: Any
    """Natural frequency in the start pose; sets the gains that are unset [rad/s] """
    damping_ratio: float
    """Sets the damping where that is unset; 1 is critical """
    @property
    def observer(self) -> _StiffnessControlObserver: ...
    @observer.setter
    def observer(self, value: object) -> None: ...
    @property
    def friction(self) -> _StiffnessControlFriction: ...
    @friction.setter
    def friction(self, value: object) -> None: ...
    @property
    def torque_feedback(self) -> _StiffnessControlTorqueFeedback: ...
    @torque_feedback.setter
    def torque_feedback(self, value: object) -> None: ...
    @property
    def notch(self) -> _StiffnessControlNotch: ...
    @notch.setter
    def notch(self, value: object) -> None: ...
    @property
    def backlash(self) -> _StiffnessControlBacklash: ...
    @backlash.setter
    def backlash(self, value: object) -> None: ...
    @property
    def collision(self) -> _StiffnessControlCollision: ...
    @collision.setter
    def collision(self, value: object) -> None: ...
    def __init__(
        self,
        mode: Literal["soft", "precise", "adaptive"] = ...,
        *,
        stiffness: Any = ...,
        damping: Any = ...,
        soft_stiffness: Any = ...,
        precise_stiffness: Any = ...,
        adaptive: object = ...,
        current_d: Literal["mtpa", "zero", "by_stiffness"] = ...,
        current_d_limit: float = ...,
        identification: object = ...,
        gravity: bool = ...,
        inverse_dynamics: bool = ...,
        bandwidth: Any = ...,
        damping_ratio: float = ...,
        observer: object = ...,
        friction: object = ...,
        torque_feedback: object = ...,
        notch: object = ...,
        backlash: object = ...,
        collision: object = ...,
    ) -> None: ...

class _AdmittanceObserver(Section):
    enabled: bool
    """Cancel outside torque, and with it the compliance """
    bandwidth: float | None
    """How fast the estimate follows; if unset, as fast as delay and gear safely allow [rad/s] """
    source: Literal["current", "torque_sensor"]
    """The motor currents, which need a friction model, or the joint torque sensors """

class _AdmittanceFriction(Section):
    compensation: Literal["off", "feedforward", "model", "sensor", "auto"]
    """From the model at the target's or the measured velocity, or observed with the torque sensor; auto is the last, on joints with friction to speak of """
    share: float | None
    """How much of it is cancelled; if unset, 1 by feedforward, 0.7 by model, 0.99 by sensor """
    bandwidth: float
    """Of the observer on the torque sensor [rad/s] """

class _AdmittanceTorqueFeedback(Section):
    enabled: bool
    """Feed the joint torque sensor back """
    damping_ratio: float
    """Added to the gear's resonance, where the control rate can reach it """
    gain: float
    """On the torque error; rotor and friction feel 1 + gain times smaller """

class _AdmittanceNotch(Section):
    enabled: bool
    """Filter the torque demand """
    frequency: Any
    """The middle of the band; if unset, the gear's resonance in the start pose [Hz] """
    width: float
    """Between the half-power points, over the frequency """
    depth: float
    """The share that is taken out in the middle """

class _AdmittanceBacklash(Section):
    enabled: bool
    """Take up the gear's play, by gravity load or direction of motion """
    play: Any
    """The total play; the believed gear's if unset [rad] """
    bandwidth: float
    """How fast the play is crossed [rad/s] """

class _AdmittanceCollision(Section):
    enabled: bool
    """Watch for collisions; switching it off clears the alarm """
    reaction: Literal["stop", "limp", "retreat", "none"]
    """Hold the pose, only carry the weight, back away from the force, or only report """
    threshold: Any
    """The outside torque that counts; if unset, a tenth of the torque limit, plus the dry friction when the source is the current [Nm] """
    retreat_distance: float
    """Of the joint that moves farthest [rad] """
    retreat_time: float
    """How long the retreat takes [s] """
    bandwidth: float | None
    """How fast the estimate follows; if unset, as fast as delay and gear safely allow [rad/s] """
    source: Literal["current", "torque_sensor"]
    """The motor currents, which need a friction model, or the joint torque sensors """

class Admittance(Controller):
    mass: Any
    """Virtual mass by axis, or kg m2 by joint; the robot's own if unset [kg] """
    damping: Any
    """Virtual damper by axis, or Nms/rad by joint [Ns/m] """
    stiffness: Any
    """Virtual spring by axis, or Nm/rad by joint [N/m] """
    force: Any
    """What the site should exert on its surroundings, in the world frame [N] """
    site: str
    """The site or body that it acts at; the tip if empty """
    rotation: Any
    """Turns the axes of the gains away from the world's: a rotation vector [rad] """
    posture_bandwidth: float
    """How firmly the joints keep the target's posture where the site leaves them free [rad/s] """
    force_source: Literal["joint_torque", "wrist", "observer"]
    """The joint torque sensors, the wrist sensor, or the motor currents and a friction model """
    space: Literal["tip", "joint"]
    """Where the virtual mass, damper and spring act """
    force_bandwidth: float | None
    """The low-pass on the sensed force [rad/s] """
    lead: float | None
    """How far ahead of the virtual robot the position loop aims, over the loop's own lag; if unset, 2, or 1 where the force estimate is poor """
    servo_stiffness: Any
    """Of the position loop [Nm/rad] """
    servo_damping: Any
    """Of the position loop [Nms/rad] """
    gravity: bool
    """Feed the model's gravity torque forward """
    inverse_dynamics: bool
    """Feed the model's inertial and Coriolis torque for the target's motion forward """
    bandwidth: Any
    """Natural frequency in the start pose; sets the gains that are unset [rad/s] """
    damping_ratio: float
    """Sets the damping where that is unset; 1 is critical """
    @property
    def observer(self) -> _AdmittanceObserver: ...
    @observer.setter
    def observer(self, value: object) -> None: ...
    @property
    def friction(self) -> _AdmittanceFriction: ...
    @friction.setter
    def friction(self, value: object) -> None: ...
    @property
    def torque_feedback(self) -> _AdmittanceTorqueFeedback: ...
    @torque_feedback.setter
    def torque_feedback(self, value: object) -> None: ...
    @property
    def notch(self) -> _AdmittanceNotch: ...
    @notch.setter
    def notch(self, value: object) -> None: ...
    @property
    def backlash(self) -> _AdmittanceBacklash: ...
    @backlash.setter
    def backlash(self, value: object) -> None: ...
    @property
    def collision(self) -> _AdmittanceCollision: ...
    @collision.setter
    def collision(self, value: object) -> None: ...
    def __init__(
        self,
        mass: Any = ...,
        damping: Any = ...,
        stiffness: Any = ...,
        force: Any = ...,
        force_source: Literal["joint_torque", "wrist", "observer"] = ...,
        *,
        site: str = ...,
        rotation: Any = ...,
        posture_bandwidth: float = ...,
        space: Literal["tip", "joint"] = ...,
        force_bandwidth: float | None = ...,
        lead: float | None = ...,
        servo_stiffness: Any = ...,
        servo_damping: Any = ...,
        gravity: bool = ...,
        inverse_dynamics: bool = ...,
        bandwidth: Any = ...,
        damping_ratio: float = ...,
        observer: object = ...,
        friction: object = ...,
        torque_feedback: object = ...,
        notch: object = ...,
        backlash: object = ...,
        collision: object = ...,
    ) -> None: ...

class _CartesianImpedanceObserver(Section):
    enabled: bool
    """Cancel outside torque, and with it the compliance """
    bandwidth: float | None
    """How fast the estimate follows; if unset, as fast as delay and gear safely allow [rad/s] """
    source: Literal["current", "torque_sensor"]
    """The motor currents, which need a friction model, or the joint torque sensors """

class _CartesianImpedanceFriction(Section):
    compensation: Literal["off", "feedforward", "model", "sensor", "auto"]
    """From the model at the target's or the measured velocity, or observed with the torque sensor; auto is the last, on joints with friction to speak of """
    share: float | None
    """How much of it is cancelled; if unset, 1 by feedforward, 0.7 by model, 0.99 by sensor """
    bandwidth: float
    """Of the observer on the torque sensor [rad/s] """

class _CartesianImpedanceTorqueFeedback(Section):
    enabled: bool
    """Feed the joint torque sensor back """
    damping_ratio: float
    """Added to the gear's resonance, where the control rate can reach it """
    gain: float
    """On the torque error; rotor and friction feel 1 + gain times smaller """

class _CartesianImpedanceNotch(Section):
    enabled: bool
    """Filter the torque demand """
    frequency: Any
    """The middle of the band; if unset, the gear's resonance in the start pose [Hz] """
    width: float
    """Between the half-power points, over the frequency """
    depth: float
    """The share that is taken out in the middle """

class _CartesianImpedanceBacklash(Section):
    enabled: bool
    """Take up the gear's play, by gravity load or direction of motion """
    play: Any
    """The total play; the believed gear's if unset [rad] """
    bandwidth: float
    """How fast the play is crossed [rad/s] """

class _CartesianImpedanceCollision(Section):
    enabled: bool
    """Watch for collisions; switching it off clears the alarm """
    reaction: Literal["stop", "limp", "retreat", "none"]
    """Hold the pose, only carry the weight, back away from the force, or only report """
    threshold: Any
    """The outside torque that counts; if unset, a tenth of the torque limit, plus the dry friction when the source is the current [Nm] """
    retreat_distance: float
    """Of the joint that moves farthest [rad] """
    retreat_time: float
    """How long the retreat takes [s] """
    bandwidth: float | None
    """How fast the estimate follows; if unset, as fast as delay and gear safely allow [rad/s] """
    source: Literal["current", "torque_sensor"]
    """The motor currents, which need a friction model, or the joint torque sensors """

class CartesianImpedance(Controller):
    stiffness: Any
    """One value, or one for each axis [N/m] """
    damping: Any
    """One value, or one for each axis; if unset, it follows the arm's apparent mass [Ns/m] """
    force: Any
    """What the site should exert on its surroundings, in the world frame [N] """
    site: str
    """The site or body that it acts at; the tip if empty """
    rotation: Any
    """Turns the axes of the gains away from the world's: a rotation vector [rad] """
    posture_bandwidth: float
    """How firmly the joints keep the target's posture where the site leaves them free [rad/s] """
    gravity: bool
    """Feed the model's gravity torque forward """
    inverse_dynamics: bool
    """Feed the model's inertial and Coriolis torque for the target's motion forward """
    bandwidth: Any
    """Natural frequency in the start pose; sets the gains that are unset [rad/s] """
    damping_ratio: float
    """Sets the damping where that is unset; 1 is critical """
    @property
    def observer(self) -> _CartesianImpedanceObserver: ...
    @observer.setter
    def observer(self, value: object) -> None: ...
    @property
    def friction(self) -> _CartesianImpedanceFriction: ...
    @friction.setter
    def friction(self, value: object) -> None: ...
    @property
    def torque_feedback(self) -> _CartesianImpedanceTorqueFeedback: ...
    @torque_feedback.setter
    def torque_feedback(self, value: object) -> None: ...
    @property
    def notch(self) -> _CartesianImpedanceNotch: ...
    @notch.setter
    def notch(self, value: object) -> None: ...
    @property
    def backlash(self) -> _CartesianImpedanceBacklash: ...
    @backlash.setter
    def backlash(self, value: object) -> None: ...
    @property
    def collision(self) -> _CartesianImpedanceCollision: ...
    @collision.setter
    def collision(self, value: object) -> None: ...
    def __init__(
        self,
        stiffness: Any = ...,
        damping: Any = ...,
        force: Any = ...,
        *,
        site: str = ...,
        rotation: Any = ...,
        posture_bandwidth: float = ...,
        gravity: bool = ...,
        inverse_dynamics: bool = ...,
        bandwidth: Any = ...,
        damping_ratio: float = ...,
        observer: object = ...,
        friction: object = ...,
        torque_feedback: object = ...,
        notch: object = ...,
        backlash: object = ...,
        collision: object = ...,
    ) -> None: ...

class Hold(Trajectory):
    position: Any
    """Where to stay; the present target if unset [rad] """
    def __init__(self, position: Any = ...) -> None: ...

class Step(Trajectory):
    position: Any
    """Where to jump to [rad] """
    start: float
    """The wait before it begins [s] """
    def __init__(self, position: Any = ..., start: float = ...) -> None: ...

class Ramp(Trajectory):
    velocity: Any
    """The constant rate of change [rad/s] """
    duration: float | None
    """How long it moves; for ever if unset [s] """
    start: float
    """The wait before it begins [s] """
    def __init__(
        self, velocity: Any = ..., duration: float | None = ..., start: float = ...
    ) -> None: ...

class MinimumJerk(Trajectory):
    waypoints: Any
    """Positions to pass through, one a row [rad] """
    duration: float
    """The whole time, shared evenly between them [s] """
    times: Any
    """When each is reached; outranks `duration` [s] """
    stop_at_waypoints: bool
    """Come to rest in each, not only in the last """
    start: float
    """The wait before it begins [s] """
    def __init__(
        self,
        waypoints: Any = ...,
        duration: float = ...,
        times: Any = ...,
        stop_at_waypoints: bool = ...,
        start: float = ...,
    ) -> None: ...

class Sine(Trajectory):
    amplitude: Any
    """Peak distance from where it begins [rad] """
    frequency: Any
    """Cycles a second [Hz] """
    phase: Any
    """The sine's argument at the start [rad] """
    fade_in: float
    """The time over which the amplitude grows smoothly from zero [s] """
    start: float
    """The wait before it begins [s] """
    def __init__(
        self,
        amplitude: Any = ...,
        frequency: Any = ...,
        phase: Any = ...,
        fade_in: float = ...,
        start: float = ...,
    ) -> None: ...

class Chirp(Trajectory):
    amplitude: Any
    """Peak distance from where it begins [rad] """
    start_frequency: float
    """The first frequency [Hz] """
    end_frequency: float
    """The last frequency [Hz] """
    duration: float
    """The length of the sweep, after which it stays where it is [s] """
    sweep: Literal["linear", "logarithmic"]
    """How the frequency grows with time """
    start: float
    """The wait before it begins [s] """
    def __init__(
        self,
        amplitude: Any = ...,
        start_frequency: float = ...,
        end_frequency: float = ...,
        duration: float = ...,
        sweep: Literal["linear", "logarithmic"] = ...,
        start: float = ...,
    ) -> None: ...

class Line(Trajectory):
    position: Any
    """Where the line ends, in the world frame [m] """
    duration: float
    """The time that it takes [s] """
    displacement: Any
    """From its beginning to its end, in place of `position` [m] """
    site: str
    """The site or body that follows the line; the tip if empty """
    start: float
    """The wait before it begins [s] """
    def __init__(
        self,
        position: Any = ...,
        duration: float = ...,
        displacement: Any = ...,
        site: str = ...,
        start: float = ...,
    ) -> None: ...

class Samples(Trajectory):
    times: Any
    """The time of each row; need not be even [s] """
    positions: Any
    """One row a time. The first and last hold before and after [rad] """
    interpolation: Literal["smooth", "linear"]
    """Smooth has continuous acceleration; linear never overshoots """
    start: float
    """The wait before it begins [s] """
    def __init__(
        self,
        times: Any = ...,
        positions: Any = ...,
        interpolation: Literal["smooth", "linear"] = ...,
        start: float = ...,
    ) -> None: ...
